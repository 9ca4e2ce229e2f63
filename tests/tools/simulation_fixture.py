"""The fixture of the simulator's tests. CMake sets QCMDPC and, with MPI, MPIEXEC."""

import importlib.util
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = os.environ["QCMDPC"]
TOOLS = Path(__file__).resolve().parents[2] / "tools"
SAMPLES = Path(__file__).resolve().parent / "samples" / "dfr"
SMALL = "dfr --r 587 --w 30 --t 21 --decoder bgf --seed 3"
# Seconds. It only ends a hang; no command here takes nearly as long.
TIMEOUT = float(os.environ.get("QCMDPC_TEST_TIMEOUT", "120"))

requires_matplotlib = unittest.skipUnless(
    importlib.util.find_spec("matplotlib"), "matplotlib is not installed"
)


def parse_totals(text: str) -> Any:
    """Returns the points of a result, without the record of how they were run."""
    document = json.loads(text)
    return [{**point, "run": None} for point in document.get("points", [document])]


class ProgramTestCase(unittest.TestCase):
    """Runs the program in a temporary directory."""

    def setUp(self) -> None:
        self.directory = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.directory)

    def run_command(
        self, command: list[str], **options: Any
    ) -> subprocess.CompletedProcess[str]:
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run(
            command,
            cwd=self.directory,
            encoding="utf-8",
            errors="surrogateescape",
            check=False,
            timeout=TIMEOUT,
            **pipes | options,
        )

    def run_program(
        self, line: str, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        return self.run_command([PROGRAM, *shlex.split(line)], **options)

    def get_output(self, line: str, output_name: str | None = None) -> str:
        result = self.run_program(line)
        self.assertEqual(result.returncode, 0, result.stderr)
        if output_name:
            (self.directory / output_name).write_text(result.stdout)
        return result.stdout

    def assert_rejected(self, line: str, cause: str) -> None:
        with self.subTest(line, cause=cause):
            result = self.run_program(line)
            self.assertGreater(result.returncode, 0)
            self.assertIn(cause, result.stderr)

    def start_program(self, line: str) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [PROGRAM, *shlex.split(line)], cwd=self.directory, stdout=subprocess.DEVNULL
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def wait_until(
        self, condition: Callable[[], bool], process: subprocess.Popen[bytes]
    ) -> None:
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertIsNone(process.poll())
            if time.monotonic() > deadline:
                raise TimeoutError("the condition did not become true")
            time.sleep(0.005)
