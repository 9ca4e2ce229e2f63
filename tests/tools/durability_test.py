#!/usr/bin/env python3
"""Crashes, I/O errors, signals and limited file systems, all injected by strace."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path

from program_fixture import CHUNK_SIZE, TIMEOUT, ProgramTest, get_mode, make_message

LINK, RENAME = "/^link(at)?$", "/^rename(at2?)?$"
# The program then finds no /proc/self/fd, and stages its output under a temporary name.
NO_TMPFILE = "/^(access|faccessat)$:error=ENOENT"


def can_trace() -> bool:
    return (
        shutil.which("strace") is not None
        and subprocess.run(["strace", "-o", os.devnull, "true"], check=False).returncode
        == 0
    )


@unittest.skipUnless(can_trace(), "needs strace and permission to use ptrace")
class TracedTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.trace_path = Path(
            self.enterContext(tempfile.TemporaryDirectory()), "trace"
        )

    def make_strace(self, *injections: str) -> list[str]:
        options = [f"--inject={injection}" for injection in injections]
        # LeakSanitizer cannot run under ptrace.
        return [
            "strace",
            "-fy",
            "-E",
            "LSAN_OPTIONS=detect_leaks=0",
            "-o",
            str(self.trace_path),
            *options,
        ]

    def list_file_operations(self) -> list[tuple[str, str]]:
        """Returns the name and the arguments of each successful fsync, link, rename and unlink."""
        pattern = r"^\d+ +(fsync|(?:link|rename|unlink)\w*)\((.*)\) += 0$"
        return re.findall(pattern, self.trace_path.read_text(), re.MULTILINE)

    def summarize_file_operations(self) -> str:
        """Returns F for each file sync, D for each directory sync and N for each change of a name."""
        return "".join(
            "N"
            if name != "fsync"
            else "D"
            if arguments.endswith(f"<{self.directory}>")
            else "F"
            for name, arguments in self.list_file_operations()
        )

    def run_with_pause(
        self,
        command: str,
        action: Callable[[], object],
        *injections: str,
        fsync_count: int = 1,
    ) -> tuple[int, bytes]:
        """Calls `action` while the program is stopped after `fsync_count` syncs."""
        self.trace_path.write_text("")
        wrapper = self.make_strace(f"fsync:signal=STOP:when={fsync_count}", *injections)
        process = self.start_program(
            command, wrapper, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        deadline = time.monotonic() + TIMEOUT
        while not (
            stop := re.search(r"(\d+) +--- stopped by", self.trace_path.read_text())
        ):
            self.assertIsNone(process.poll(), "the program exited without an fsync")
            self.assertLess(time.monotonic(), deadline, "timeout")
            time.sleep(0.01)
        action()
        os.kill(int(stop[1]), signal.SIGCONT)
        errors = process.communicate(timeout=TIMEOUT)[1]
        return process.returncode, errors


class Syncing(TracedTest):
    def test_data_is_synced_before_its_name_and_the_directory_after(self) -> None:
        sealed = self.encrypt_message(5)
        for index, injections in enumerate(([], [NO_TMPFILE])):
            for command, expected in (
                (f"encrypt -r alice.pub -o out{index}", "F+N+F?D"),
                (f"decrypt -i alice -f -o out{index}", "F+N+F?D"),
                (f"keygen -o bob{index}", "FF(N+F?D){2}"),
                (f"keygen -f -o bob{index}", "FFND(N+F?D){2}N*"),
            ):
                with self.subTest(command):
                    self.get_output(
                        command, sealed, wrapper=self.make_strace(*injections)
                    )
                    self.assertRegex(self.summarize_file_operations(), f"^{expected}$")

    def test_redirected_standard_output_is_synced(self) -> None:
        with Path("out").open("wb") as file:
            self.get_output(
                "encrypt -r alice.pub", wrapper=self.make_strace(), stdout=file
            )
        self.assertEqual(self.summarize_file_operations(), "F")

    def test_a_failed_sync_leaves_no_new_file(self) -> None:
        for number in (1, 2, 3):
            wrapper = self.make_strace(f"fsync:error=EIO:when={number}")
            self.assert_fails(
                "encrypt -r alice.pub -o out", "Input/output error", wrapper=wrapper
            )


class KeyPairConsistency(TracedTest):
    def inject_at_each_operation(
        self, fault: str
    ) -> Iterator[tuple[int, dict[str, bytes]]]:
        """Runs keygen with `fault` at each file operation in turn, over no keys and over old keys.

        Yields the exit status and the files before the run."""
        old_files = self.read_files()
        for files in ({}, old_files):
            self.restore_files(files)
            command = "keygen -s hqc-1 -f -o alice"
            self.get_output(command, wrapper=self.make_strace())
            trace = self.trace_path.read_text()
            names = re.findall(
                r"^\d+ +(fsync|(?:link|rename|unlink)\w*)\(", trace, re.MULTILINE
            )
            self.assertIn("fsync", names)
            for index, name in enumerate(names):
                self.restore_files(files)
                injection = f"{name}:{fault}:when={names[: index + 1].count(name)}"
                yield (
                    self.run_program(
                        command, wrapper=self.make_strace(injection)
                    ).returncode,
                    files,
                )

    def restore_files(self, files: dict[str, bytes]) -> None:
        for path in self.directory.iterdir():
            path.unlink()
        for name, content in files.items():
            Path(name).write_bytes(content)

    def assert_keys_match(self) -> None:
        self.assertEqual(
            self.get_output("inspect --public alice"), Path("alice.pub").read_bytes()
        )

    def test_a_kill_leaves_no_public_key_without_its_private_key(self) -> None:
        for status, files_before in self.inject_at_each_operation("signal=KILL"):
            self.assertEqual(status, -signal.SIGKILL)
            self.assertTrue(Path("alice").exists() or not files_before)
            if Path("alice.pub").exists():
                self.assert_keys_match()

    def test_an_io_error_restores_the_previous_files(self) -> None:
        for status, files_before in self.inject_at_each_operation("error=EIO"):
            if status == 0:  # A fallback succeeded.
                self.assert_keys_match()
            else:
                self.assertEqual(self.read_files(), files_before)

    def test_concurrent_runs_leave_no_mismatched_pair(self) -> None:
        command = "keygen -f -o alice"
        # The fifth sync completes the private key, and the public key is still to be written.
        status, errors = self.run_with_pause(
            command, lambda: self.get_output(command), fsync_count=5
        )
        self.assertIn(b"another process replaced 'alice'", errors)
        self.assertEqual((status, list(self.read_files())), (1, ["alice"]))

    def test_a_failed_rollback_prints_recovery_instructions(self) -> None:
        wrapper = self.make_strace("fsync:error=EIO:when=4+")
        result = self.run_program("keygen -f -o alice", wrapper=wrapper)
        self.assertIn(b"inspect --public 'alice'", result.stderr)
        self.assertEqual((result.returncode, list(self.read_files())), (1, ["alice"]))


class Commit(TracedTest):
    def test_a_signal_during_the_rename_does_not_fail_the_command(self) -> None:
        Path("out").write_text("existing")
        for command, path in (
            ("encrypt -r alice.pub -f -o out", "out"),
            ("keygen -f -o alice", "alice"),
        ):
            with self.subTest(command):
                before = Path(path).read_bytes()
                self.get_output(
                    command, wrapper=self.make_strace(f"{RENAME}:signal=TERM")
                )
                self.assertNotEqual(Path(path).read_bytes(), before)

    def test_a_signal_before_the_rename_removes_the_temporary_files(self) -> None:
        before = self.read_files()
        for command in ("encrypt -r alice.pub -o out", "keygen -f -o alice"):
            wrapper = self.make_strace(NO_TMPFILE, "fsync:signal=TERM")
            result = self.run_program(command, wrapper=wrapper)
            self.assertEqual(result.returncode, -signal.SIGTERM)
            self.assertEqual(self.read_files(), before)

    def test_an_input_that_changes_is_not_replaced(self) -> None:
        def append_line() -> None:
            with Path("log").open("a") as log:
                log.write("second\n")

        def rotate_log() -> None:
            Path("log").rename("log.1")
            append_line()

        for action, expected in (
            (append_line, "first\nsecond\n"),
            (rotate_log, "second\n"),
        ):
            with self.subTest(action.__name__):
                Path("log").write_text("first\n")
                status, errors = self.run_with_pause(
                    "encrypt -r alice.pub -f -o log log", action
                )
                self.assertEqual(status, 1)
                self.assertIn(b"while it was read", errors)
                self.assertEqual(Path("log").read_text(), expected)

    def list_limited_file_systems(self) -> list[list[str]]:
        no_links = f"{LINK}:error=EPERM"
        # Only the first call has RENAME_NOREPLACE; on some platforms `rename` is renameat2 too.
        no_noreplace = "renameat2:error=EINVAL:when=1"
        return [
            [NO_TMPFILE, no_noreplace],
            [NO_TMPFILE, no_links, no_noreplace],
            [no_links, no_noreplace],
        ]

    def test_output_needs_neither_hard_links_nor_rename_noreplace(self) -> None:
        sealed = self.encrypt_message(CHUNK_SIZE + 1)
        expected = {**self.read_files(), "out": make_message(CHUNK_SIZE + 1)}
        for injections in self.list_limited_file_systems():
            with self.subTest(injections):
                Path("out").unlink(missing_ok=True)
                self.get_output(
                    "decrypt -i alice -o out",
                    sealed,
                    wrapper=self.make_strace(*injections),
                )
                self.assertEqual(self.read_files(), expected)
                self.assertEqual(get_mode("out"), 0o600)

    def test_a_file_that_appears_meanwhile_is_not_replaced(self) -> None:
        expected = {**self.read_files(), "out": b"other"}
        for injections in ([], [NO_TMPFILE], *self.list_limited_file_systems()):
            with self.subTest(injections):
                Path("out").unlink(missing_ok=True)
                status, errors = self.run_with_pause(
                    "encrypt -r alice.pub -o out",
                    lambda: Path("out").write_text("other"),
                    *injections,
                )
                self.assertEqual(status, 1)
                self.assertIn(b"'out' exists", errors)
                self.assertEqual(self.read_files(), expected)


if __name__ == "__main__":
    unittest.main()
