#!/usr/bin/env python3
"""Tests the trials and the options of qcmdpc dfr."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from simulation_fixture import PROGRAM, SMALL, ProgramTestCase, parse_totals

DECODERS = [
    *("bike-flip", "bgf", "black-gray", "qcbits", "uniform", "gallager"),
    *("max-minus-delta", "reduced-weight", "one-round", "maurich"),
]


class SimulationTest(ProgramTestCase):
    def test_one_point_is_one_object_with_the_published_rate(self) -> None:
        line = "dfr --r 9801 --w 142 --t 134 --decoder bgf --iterations 5"
        point = json.loads(
            self.get_output(
                f"{line} --threshold 0.0069722,13.53 --trials 2.5e4 --confidence .999 --json"
            )
        )
        self.assertEqual(point["trials"], 25000)
        self.assertEqual(sum(point["histogram"].values()) + point["failures"], 25000)
        self.assertEqual(max(point["histogram"]), "5")
        self.assertEqual(point["settings"]["threshold"], [0.0069722, 13.53])
        self.assertTrue(
            point["interval"]["lower"] < 0.060622 < point["interval"]["upper"]
        )

    def test_threads_and_shards_give_equal_totals(self) -> None:
        line = f"{SMALL.replace('587', '587,600')} --trials 10001 --json"
        expected = parse_totals(self.get_output(f"{line} --threads 1"))
        self.assertGreater(expected[0]["failures"], 50)
        self.assertEqual(parse_totals(self.get_output(f"{line} --threads 2")), expected)
        for i in range(4):
            self.get_output(f"{line} --shard {i}/3", output_name=str(i))
        self.assertEqual(parse_totals(self.get_output("merge 2 0 1 --json")), expected)
        self.assertEqual(parse_totals(self.get_output("merge 1 2 3 --json")), expected)
        self.assert_rejected("merge 0 1 3", "overlaps")
        self.get_output(f"{line} --shard 1/3 --iterations 6", output_name="other")
        self.assert_rejected("merge 0 other", "iterations: 5 and 6")

    def test_memory_does_not_grow_with_trials(self) -> None:
        def measure_peak_memory(trials: str) -> int:
            line = f"dfr --r 67 --w 6 --t 9 --decoder bgf --threads 1 --trials {trials}"
            # AddressSanitizer would hold on to freed memory.
            environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
            with subprocess.Popen(
                [PROGRAM, *line.split()], stdout=subprocess.DEVNULL, env=environment
            ) as process:
                status = Path(f"/proc/{process.pid}/status")
                peak_kib = 0
                while process.poll() is None:
                    fields = status.read_text().partition("VmHWM:")[2].split()
                    peak_kib = int(fields[0]) if fields else peak_kib
                    time.sleep(0.002)
            return peak_kib

        if not Path("/proc/self/status").exists():
            self.skipTest("no /proc")
        # Nearly every trial fails, so a list of all failures would take 2 MiB more.
        self.assertLess(measure_peak_memory("3e5"), measure_peak_memory("3e4") + 1024)

    def test_every_decoder_runs_and_its_failures_replay(self) -> None:
        for name in DECODERS:
            with self.subTest(name):
                line = f"dfr --r 1000 --n0 3 --w 45 --t 33:48:3 --decoder {name} --trials 100"
                points = json.loads(
                    self.get_output(f"{line} --json", output_name="result")
                )["points"]
                i = next(
                    i for i, point in enumerate(points) if 0 < point["failures"] < 100
                )
                failing, replay = (
                    points[i]["failing_trials"],
                    f"replay result --point {i + 1}",
                )
                self.assertIn(f"trial {failing[0]},", text := self.get_output(replay))
                self.assertIn("\nfailed", text)
                decoded_index = min(set(range(100)) - set(failing))
                self.assertIn(
                    "\ndecoded",
                    self.get_output(f"{replay} --trial {decoded_index} --positions"),
                )

    def test_the_thresholds_of_a_set_apply_only_to_its_own_code(self) -> None:
        def get_settings(options: str) -> Any:
            return json.loads(self.get_output(f"dfr {options} --trials 10 --json"))[
                "settings"
            ]

        self.assertEqual(
            get_settings("--set bike-l1 --decoder BGF")["threshold"], [0.0069722, 13.53]
        )
        self.assertIsNone(
            get_settings("--set bike-l1 --decoder bgf --r 9901")["threshold"]
        )
        self.assertEqual(
            get_settings("--set qcbits-study-80")["fixed"], [29, 27, 25, 24, 23, 23]
        )

    def test_every_decoder_terminates_when_every_bit_is_an_error(self) -> None:
        for name in DECODERS:
            for code in ("--r 587 --w 30 --t 1174", "--r 3 --w 1 --n0 1 --t 3"):
                with self.subTest(name, code=code):
                    line = f"dfr {code} --decoder {name} --trials 4 --json"
                    self.assertEqual(json.loads(self.get_output(line))["trials"], 4)

    def test_bad_arguments_are_rejected_with_the_cause(self) -> None:
        for number in ("1x", "1.5", "-1", "1e-3", "1e20", "0x10", "1e", "1,000", "nan"):
            self.assert_rejected(
                f"{SMALL} --trials={number}", "not an unsigned integer"
            )
        for options, cause in {
            "--trials 0": "--trials: Value 0 not in range 1 to",
            "--threshold 0.1": "expected 2 numbers",
            "--threshold 0.1,inf": "not a number",
            "--threshold 1000,0": "slope",
            "--fixed 9": "bgf does not accept --fixed",
            "--n0 4": "not a multiple",
            "--iterations 0": "iterations = 0",
            "--shard 4/3": "--shard",
            "--shard 1/3 --max-failures 5": "--max-failures",
            "--keys type1": "weakness = 0",
            "--keys type2 --weakness 15": "between 1 and 14",
            "--overlap 3": "an overlap needs",
            "--errors pairs --distance 300": "between 1 and 293",
            "--errors fancy": "fancy not in {random",
            "--confidence 95": "between 0 and 1",
            "--extrapolate 128": "sweep over r",
            "--json --csv": "not both",
            "--checkpoint-every 5": "--checkpoint-every requires --checkpoint",
            "--seed 4": "--seed",
            "--bogus": "--bogus",
        }.items():
            self.assert_rejected(f"{SMALL} {options}", cause)
        self.assert_rejected("dfr --r 11 --w 30 --t 2", "below r")
        self.assert_rejected("dfr --r 11 --w 2 --t 23", "t = 23")
        self.assert_rejected("dfr --r 11 --w 2", "--t is missing")
        self.assert_rejected("dfr --r 13:11 --w 2 --t 2", "ascending range")
        self.assert_rejected("merge absent", "cannot read absent")

    def test_an_invalid_value_or_combination_gives_status_1(self) -> None:
        for options in (
            "--threads 0",
            "--keys none",
            "--shard 1/3 --max-failures 5",
            "--checkpoint-every 5",
        ):
            with self.subTest(options):
                result = self.run_program(f"{SMALL} {options}")
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, r"\Aqcmdpc: --.*\n\Z")


if __name__ == "__main__":
    unittest.main()
