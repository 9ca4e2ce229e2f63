#!/usr/bin/env python3
"""Tests qcmdpc dfr --checkpoint."""

import json
import os
import resource
import unittest

from simulation_fixture import SMALL, ProgramTestCase, parse_totals


class CheckpointTest(ProgramTestCase):
    def get_saved_trials(self, name: str = "run") -> int:
        path = self.directory / name
        return parse_totals(path.read_text())[0]["trials"] if path.exists() else -1

    def list_files(self) -> list[str]:
        return sorted(os.listdir(self.directory))

    def test_a_killed_run_resumes_to_equal_totals(self) -> None:
        line = f"{SMALL} --checkpoint run --checkpoint-every 0 --json --trials"
        process = self.start_program(f"{line} 1e12")
        self.wait_until(lambda: self.get_saved_trials() >= 5000, process)
        process.kill()
        process.wait()
        trials = self.get_saved_trials() + 7001
        expected = parse_totals(self.get_output(f"{SMALL} --json --trials {trials}"))
        self.assertEqual(parse_totals(self.get_output(f"{line} {trials}")), expected)
        self.assert_rejected(f"{line} 100", "more trials")
        self.assert_rejected(f"{line} 1e8 --iterations 6", "iterations: 5 and 6")

    def test_neighbouring_files_are_untouched(self) -> None:
        neighbours = [".run.qcmdpc-lock", "run.lock", "run.tmp"]
        for name in neighbours:
            (self.directory / name).write_text(name)
        self.get_output(f"{SMALL} --trials 100 --checkpoint run")
        self.assertEqual(self.list_files(), sorted([*neighbours, "run"]))
        for name in neighbours:
            self.assertEqual((self.directory / name).read_text(), name)

    def test_a_symbolic_link_is_followed(self) -> None:
        link = self.directory / "link"
        link.symlink_to("run")
        for trials in (100, 200):  # The link dangles only in the first run.
            self.get_output(f"{SMALL} --trials {trials} --checkpoint link")
            self.assertTrue(link.is_symlink())
            self.assertEqual(self.get_saved_trials(), trials)
        self.assertEqual(self.list_files(), ["link", "run"])

    def test_the_last_save_survives_a_closed_pipe(self) -> None:
        read_end, write_end = os.pipe()
        os.close(read_end)
        self.addCleanup(os.close, write_end)
        # The report exceeds the buffer of standard output.
        line = "dfr --r 587:637 --w 30 --t 21 --trials 10 --json --checkpoint run"
        self.assertNotEqual(self.run_program(line, stdout=write_end).returncode, 0)
        points = parse_totals((self.directory / "run").read_text())
        self.assertEqual([point["trials"] for point in points], 51 * [10])
        self.assertEqual(self.list_files(), ["run"])

    def test_a_failed_last_save_keeps_the_checkpoint_and_the_report(self) -> None:
        # The initial state fits in this limit; the final one, with its failing trials, does not.
        result = self.run_program(
            f"{SMALL} --trials 2e4 --json --checkpoint run --checkpoint-every 1e6",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
        )
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot write the checkpoint", result.stderr)
        self.assertEqual(json.loads(result.stdout)["trials"], 20000)
        self.assertEqual(self.get_saved_trials(), 0)

    def test_a_second_run_is_rejected_while_the_first_continues(self) -> None:
        (self.directory / "link").symlink_to("run")
        process = self.start_program(
            f"{SMALL} --trials 1e12 --threads 1 --checkpoint run --checkpoint-every 0"
        )
        self.wait_until(lambda: self.get_saved_trials() > 0, process)
        for name in ("run", "link"):
            self.assert_rejected(
                f"{SMALL} --trials 1 --checkpoint {name}", "locked by another run"
            )
        trials = self.get_saved_trials()
        self.wait_until(lambda: self.get_saved_trials() > trials, process)
        process.terminate()
        process.wait()
        self.assertEqual(self.list_files(), ["link", "run"])

    def test_unusable_paths_are_rejected_and_kept(self) -> None:
        os.mkfifo(self.directory / "fifo")
        (self.directory / "notes").write_text("text")
        for path, cause in {
            "no/such/directory": "cannot write",
            "''": "--checkpoint: the value is empty",
            ".": "not a regular file",
            "fifo": "not a regular file",
            "notes": "is not a result",
        }.items():
            self.assert_rejected(f"{SMALL} --checkpoint {path}", cause)
        self.assertEqual((self.directory / "notes").read_text(), "text")
        self.assertEqual(self.list_files(), ["fifo", "notes"])


if __name__ == "__main__":
    unittest.main()
