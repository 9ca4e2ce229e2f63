#!/usr/bin/env python3
"""Where the output goes, with which permissions, and when it is withheld."""

import os
import resource
import subprocess
import unittest
from pathlib import Path

from program_fixture import CHUNK_SIZE, TIMEOUT, ProgramTest, get_mode, make_message

OTHER_ID = 54321
requires_root = unittest.skipUnless(
    os.geteuid() == 0, "only root can give a file to another user"
)


def limit_file_size() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20))


class Destinations(ProgramTest):
    def test_a_symbolic_link_is_followed(self) -> None:
        Path("vault").mkdir()
        Path("vault/link").symlink_to("target")
        Path("out").symlink_to("vault/link")
        self.assert_fails("encrypt -r alice.pub -o out", "--force")
        for size in (1, 2):  # The first time, the link is dangling.
            self.get_output("decrypt -i alice -f -o out", self.encrypt_message(size))
            self.assertTrue(Path("out").is_symlink())
            self.assertEqual(Path("vault/target").read_bytes(), make_message(size))

    @requires_root
    def test_entries_of_other_users_in_a_sticky_directory_are_rejected(self) -> None:
        Path("shared").mkdir()
        Path("shared").chmod(0o1777)
        os.mkfifo("shared/fifo")
        Path("shared/file").touch()
        Path("shared/link").symlink_to("../target")
        for entry in Path("shared").iterdir():
            os.lchown(entry, OTHER_ID, OTHER_ID)
        Path("own_link").symlink_to("shared/fifo")
        reader = os.open("shared/fifo", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)
        sealed = self.encrypt_message(5)
        for path in ("shared/fifo", "shared/file", "shared/link", "own_link"):
            self.assert_fails(f"decrypt -i alice -f -o {path}", "another user", sealed)
        self.assert_fails("keygen -f -o shared/link", "another user")
        self.assertEqual(os.read(reader, 100), b"")
        os.chown("shared/fifo", 0, 0)
        self.get_output("decrypt -i alice -o shared/fifo", sealed)
        self.assertEqual(os.read(reader, 100), make_message(5))

    def test_an_output_stream_that_is_the_input_is_rejected(self) -> None:
        Path("link").symlink_to("/dev/stdout")
        for path in ("-", "/dev/stdout", "/dev/fd/1", "link"):
            Path("m").write_bytes(make_message(3 * CHUNK_SIZE))
            with Path("m").open("ab") as same:
                self.assert_fails(
                    f"encrypt -r alice.pub -f -o {path} m",
                    "is also the output",
                    stdout=same,
                    preexec_fn=limit_file_size,
                )

    def test_an_inherited_descriptor_is_appended_to(self) -> None:
        Path("log").write_bytes(b"start ")
        with Path("log").open("ab") as log:
            command = f"decrypt -i alice -f -o /dev/fd/{log.fileno()}"
            self.get_output(command, self.encrypt_message(5), pass_fds=[log.fileno()])
        self.assertEqual(Path("log").read_bytes(), b"start " + make_message(5))


class Permissions(ProgramTest):
    def test_a_replacement_keeps_the_mode_unless_it_exposes_plaintext(self) -> None:
        for mode in (0o600, 0o400, 0o664, 0o750):
            with self.subTest(oct(mode)):
                name = f"diary{mode}"
                Path(name).write_text("text")
                Path(name).chmod(mode)
                self.get_output(f"encrypt -r alice.pub -f -o {name} {name}")
                self.assertEqual(get_mode(name), mode)
                self.get_output(f"decrypt -i alice -f -o {name} {name}")
                self.assertEqual(get_mode(name), mode & 0o700)

    @requires_root
    def test_encryption_in_place_keeps_the_owner(self) -> None:
        Path("diary").write_text("text")
        os.chown("diary", OTHER_ID, OTHER_ID)
        self.get_output("encrypt -r alice.pub -f -o diary diary")
        status = Path("diary").stat()
        self.assertEqual((status.st_uid, status.st_gid), (OTHER_ID, OTHER_ID))


class ChangingInput(ProgramTest):
    def test_a_changed_input_gives_an_error_and_no_complete_file(self) -> None:
        size = 40 * CHUNK_SIZE  # Far more than the pipe and the threads' buffers hold.
        for new_size in (0, size // 2, size, size + 1):
            with self.subTest(new_size=new_size):
                Path("log").write_bytes(bytes(size))
                os.utime("log", (0, 0))
                process = self.start_program(
                    "encrypt -r alice.pub log",
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                )
                assert process.stdout
                start = process.stdout.read(1)
                with Path("log").open("r+b") as log:
                    log.write(b"x")
                    log.truncate(new_size)
                rest, errors = process.communicate(timeout=TIMEOUT)
                self.assertEqual(process.returncode, 1)
                self.assertIn(b"'log' changed while it was read", errors)
                self.assert_fails("decrypt -i alice -o out", "truncated", start + rest)

    @unittest.skipUnless(Path("/proc/version").exists(), "needs procfs")
    def test_a_file_with_no_real_size_is_read_completely(self) -> None:
        sealed = self.get_output("encrypt -r alice.pub /proc/version")
        self.assertEqual(
            self.get_output("decrypt -i alice", sealed),
            Path("/proc/version").read_bytes(),
        )


if __name__ == "__main__":
    unittest.main()
