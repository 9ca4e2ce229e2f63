#!/usr/bin/env python3
"""Runs qcmdpc dfr under mpirun, on this machine only."""

import json
import os
import shlex
import shutil
import subprocess
import unittest
from typing import Any

from simulation_fixture import PROGRAM, SMALL, ProgramTestCase, parse_totals

LOCAL_TRANSPORT = {
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
CPU_COUNT = os.process_cpu_count() or 1


@unittest.skipUnless("MPIEXEC" in os.environ, "built without MPI")
class MpiTest(ProgramTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.directory.chmod(0o777)
        for program in (PROGRAM, f"{PROGRAM}-mpi"):
            shutil.copy(program, self.directory)

    def run_mpi(self, line: str, **options: Any) -> subprocess.CompletedProcess[str]:
        # Open MPI refuses to run as root, so a container's test runs it as nobody.
        user = 65534 if os.geteuid() == 0 else None
        return self.run_command(
            [os.environ["MPIEXEC"], *shlex.split(line)],
            user=user,
            group=user,
            env={"PATH": os.defpath, "HOME": str(self.directory), **LOCAL_TRANSPORT},
            **options,
        )

    def get_thread_count(self, line: str, **options: Any) -> int:
        result = self.run_mpi(f"{line} {SMALL} --trials 100 --json", **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return int(json.loads(result.stdout)["run"]["threads"])

    def test_two_ranks_give_equal_totals(self) -> None:
        line = f"{SMALL} --trials 3e4 --max-failures 400 --json"
        result = self.run_mpi(
            f"-n 1 ./qcmdpc {line} : -n 1 ./qcmdpc {line} --threads 2 --quiet"
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(json.loads(result.stdout)["run"]["ranks"], 2)
        self.assertEqual(json.loads(result.stdout)["failures"], 400)
        self.assertEqual(
            parse_totals(result.stdout), parse_totals(self.get_output(line))
        )

    def test_ranks_with_different_options_are_rejected(self) -> None:
        line = "./qcmdpc dfr --r 587 --w 30 --trials 100 --checkpoint saved"
        for first, second, cause in [
            ("--t 5", "--t 90", "rank 1 has --t '90', but rank 0 has --t '5'"),
            ("--t 5 --shard 0/2", "--t 5 --shard 1/2", "rank 1 has --shard '1/2'"),
            ("--t 5 --fixed-key", "--t 5", "rank 0 has --fixed-key"),
        ]:
            with self.subTest(second):
                saved = self.directory / "saved"
                saved.unlink(missing_ok=True)
                result = self.run_mpi(f"-n 1 {line} {first} : -n 1 {line} {second}")
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(cause, result.stderr)
                self.assertNotIn("failures", result.stdout)
                self.assertFalse(saved.exists())

    @unittest.skipIf(CPU_COUNT < 2, "needs two CPUs")
    def test_one_rank_uses_all_cores(self) -> None:
        self.assertEqual(self.get_thread_count("-n 1 ./qcmdpc"), CPU_COUNT)
        wrapper = """sh -c './qcmdpc "$@"; exit $?' sh"""
        self.assertEqual(self.get_thread_count(f"-n 1 {wrapper}"), CPU_COUNT)

    @unittest.skipIf(CPU_COUNT < 2, "needs two CPUs")
    def test_ranks_share_the_cores_and_keep_explicit_limits(self) -> None:
        self.assertEqual(self.get_thread_count("-n 2 ./qcmdpc"), (CPU_COUNT + 1) // 2)
        self.assertEqual(self.get_thread_count("-n 1 --bind-to hwthread ./qcmdpc"), 1)
        one_cpu = {min(os.sched_getaffinity(0))}
        self.assertEqual(
            self.get_thread_count(
                "-n 1 ./qcmdpc", preexec_fn=lambda: os.sched_setaffinity(0, one_cpu)
            ),
            1,
        )


if __name__ == "__main__":
    unittest.main()
