#!/usr/bin/env python3
"""What the program shows on a terminal."""

import os
import pty
import select
import subprocess
import time
import unittest

from program_fixture import CHUNK_SIZE, PROGRAM, TIMEOUT, ProgramTest, make_message


class Terminal(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.master, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.master)
        self.addCleanup(os.close, self.terminal)

    def read_screen(self) -> bytes:
        os.write(self.terminal, b"$")
        text = b""
        while not text.endswith(b"$"):
            text += os.read(self.master, 4096)
        return text[:-1]

    def test_only_text_is_written_to_a_terminal(self) -> None:
        self.assert_fails("encrypt -r alice.pub", "binary", stdout=self.terminal)
        for binary in (make_message(100), b"\x1b[2J"):
            sealed = self.get_output("encrypt -r alice.pub", binary)
            self.assert_fails(
                "decrypt -i alice", "binary", sealed, stdout=self.terminal
            )
        self.assertEqual(self.read_screen(), b"")
        sealed = self.get_output("encrypt -r alice.pub", "grüße".encode())
        self.run_program("decrypt -i alice", sealed, stdout=self.terminal)
        self.assertEqual(self.read_screen().decode(), "grüße")

    def test_a_long_operation_shows_progress(self) -> None:
        command = [PROGRAM, "encrypt", "-r", "alice.pub", "-o", "out"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=self.terminal
        ) as run:
            assert run.stdin
            # Progress appears after a delay, and only when a chunk is written.
            deadline = time.monotonic() + TIMEOUT
            while (
                not select.select([self.master], [], [], 0.1)[0]
                and time.monotonic() < deadline
            ):
                run.stdin.write(make_message(CHUNK_SIZE))
        self.assertIn(b"MiB a second", self.read_screen())

    def test_help_has_examples(self) -> None:
        for command in ("keygen", "encrypt", "decrypt", "list", "inspect"):
            self.assertIn(
                f"  qcmdpc {command}", self.get_output(f"{command} --help").decode()
            )


if __name__ == "__main__":
    unittest.main()
