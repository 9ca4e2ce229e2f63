"""Runs the qcmdpc program as a user would. CMake sets QCMDPC to its path."""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PROGRAM = os.environ["QCMDPC"]
TIMEOUT = 60
CHUNK_SIZE, SEALED_CHUNK_SIZE = 262144, 262160
HEADER_SIZE = 14 + (1 + 24 + 4 + 3147 + 48) + 32  # For the key `alice`.

type Command = str | Sequence[str]
type Result = subprocess.CompletedProcess[bytes]


def make_message(size: int) -> bytes:
    return hashlib.shake_128(b"message").digest(size)


def make_argv(command: Command) -> list[str]:
    return [PROGRAM, *(shlex.split(command) if isinstance(command, str) else command)]


def get_mode(path: str) -> int:
    return Path(path).stat().st_mode & 0o777


class ProgramTest(unittest.TestCase):
    """Each test runs in a temporary directory that holds only the key pair `alice`."""

    def setUp(self) -> None:
        self.directory = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.directory)
        self.addCleanup(os.chdir, Path.cwd())
        self.addCleanup(os.umask, os.umask(0o022))
        os.chdir(self.directory)
        self.get_output("keygen -s bike-l3+x25519 -o alice")

    def run_program(
        self,
        command: Command,
        data: bytes = b"",
        wrapper: Sequence[str] = (),
        **options: Any,
    ) -> Result:
        """`wrapper` is a command that runs the program, such as strace."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        if "stdin" not in options:
            options["input"] = data
        argv = [*wrapper, *make_argv(command)]
        return subprocess.run(argv, check=False, timeout=TIMEOUT, **options)

    def start_program(
        self, command: Command, wrapper: Sequence[str] = (), **options: Any
    ) -> subprocess.Popen[bytes]:
        process = subprocess.Popen([*wrapper, *make_argv(command)], **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def get_output(self, command: Command, data: bytes = b"", **options: Any) -> bytes:
        result = self.run_program(command, data, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def encrypt_message(self, size: int) -> bytes:
        return self.get_output("encrypt -r alice.pub", make_message(size))

    def read_files(self) -> dict[str, bytes]:
        return {
            str(path.relative_to(self.directory)): path.read_bytes()
            for path in self.directory.rglob("*")
            if path.is_file()
        }

    def assert_fails(
        self, command: Command, cause: str, data: bytes = b"", **options: Any
    ) -> None:
        """The command fails, names `cause`, and changes no file."""
        with self.subTest(command=command, cause=cause):
            files_before = self.read_files()
            result = self.run_program(command, data, **options)
            self.assertGreater(result.returncode, 0)
            self.assertIn(cause, result.stderr.decode())
            self.assertEqual(self.read_files(), files_before)
