#!/usr/bin/env python3
"""Tests the tables, extrapolations and plots of results, and their comparison with papers."""

import csv
import json
import subprocess
import sys
import unittest
from typing import Any

from simulation_fixture import (
    SAMPLES,
    SMALL,
    TOOLS,
    ProgramTestCase,
    requires_matplotlib,
)

SWEEP = "dfr --w 30 --decoder bgf --trials 1000"


class ReportTest(ProgramTestCase):
    def test_table_csv_and_extrapolation(self) -> None:
        line = f"{SWEEP} --r 500:600:50,2000 --t 20,21 --json --extrapolate 64"
        sweep = json.loads(self.get_output(line, output_name="sweep"))
        rows = list(csv.DictReader(self.get_output("merge sweep --csv").splitlines()))
        self.assertEqual(
            [int(row["failures"]) for row in rows],
            [point["failures"] for point in sweep["points"]],
        )
        self.assertEqual([row["r"] for row in rows], 2 * ["500", "550", "600", "2000"])
        self.assertEqual([x["r"] > 600 for x in sweep["extrapolations"]], [True, True])
        table = self.get_output("merge sweep --one-sided --extrapolate 64")
        for text in ("<2.991e-03", "one-sided", "not a measurement", "\nt = 21: 2^-64"):
            self.assertIn(text, table)

    def test_the_table_shows_a_setting_of_zero(self) -> None:
        self.assertIn("delta 0", self.get_output(f"{SMALL} --trials 10 --delta 0"))

    def test_an_impossible_extrapolation_fails_but_keeps_the_measurements(self) -> None:
        for r, cause in {
            "250,420": "1000 of 1000 trials failed at r = 250",
            "550,2000": "needs two r with failures",
        }.items():
            with self.subTest(r):
                line = f"{SWEEP} --t 21 --r {r} --extrapolate 128 --json"
                result = self.run_program(line)
                self.assertEqual(result.returncode, 1)
                self.assertIn(cause, result.stderr)
                sweep = json.loads(result.stdout)
                self.assertEqual([p["trials"] for p in sweep["points"]], [1000, 1000])
                self.assertNotIn("r", sweep["extrapolations"][0])

    def test_extrapolations_are_labelled_with_the_swept_settings(self) -> None:
        table = self.get_output(
            f"{SWEEP} --r 500,600 --t 20 --keys type1 --weakness 3,4 --extrapolate 64"
        )
        self.assertEqual(
            [line.partition(":")[0] for line in table.splitlines() if "2^-64" in line],
            ["t = 20, weakness = 3", "t = 20, weakness = 4"],
        )

    def test_the_cautious_r_is_the_larger_for_every_target(self) -> None:
        self.get_output(f"{SWEEP} --r 520,600 --t 21 --json", output_name="sweep")
        for bits in (1, 3, 4, 5, 64):
            with self.subTest(bits):
                text = self.get_output(f"merge sweep --json --extrapolate {bits}")
                (line,) = json.loads(text)["extrapolations"]
                self.assertGreater(line["cautious_r"], line["r"])


@requires_matplotlib
class PlotTest(ProgramTestCase):
    def run_plot(self, *files: str) -> subprocess.CompletedProcess[str]:
        return self.run_command(
            [sys.executable, str(TOOLS / "plot-dfr"), *files, "-o", "plot.svg"]
        )

    def test_labels_name_the_settings_and_the_confidence(self) -> None:
        line = f"{SWEEP} --r 550,2000 --t 21 --confidence 0.999 --json"
        self.get_output(line, output_name="default")
        self.get_output(f"{line} --delta 0", output_name="zero")
        result = self.run_plot("default", "zero")
        self.assertEqual(result.returncode, 0, result.stderr)
        plot = (self.directory / "plot.svg").read_text()
        for text in ("delta default", "delta 0", "failure rate, with 99.9% intervals"):
            self.assertTrue(text in plot, text)

    def test_an_inconsistent_result_is_rejected(self) -> None:
        point = json.loads((SAMPLES / "point.json").read_text())
        (self.directory / "bad").write_text(json.dumps(point | {"trials": 0}))
        result = self.run_plot(str(SAMPLES / "killed-checkpoint.json"), "bad")
        self.assertEqual(result.stderr, "bad is not a result of qcmdpc dfr --json\n")


class ReproductionTest(ProgramTestCase):
    def run_comparison(
        self, count_at_4: int, failures: int = 1
    ) -> subprocess.CompletedProcess[str]:
        """Runs reproduce-dfr with a stub for qcmdpc, which prints these counts in 1e7 trials."""
        histogram = {3: 359, 4: count_at_4, 5: 3203000, 6: 19190, 7: 298, 8: 23}
        point: dict[str, Any] = {"histogram": histogram, "failures": failures}
        stub = self.directory / "stub"
        stub.write_text(f"#!/bin/sh\necho '{json.dumps(point)}'\n")
        stub.chmod(0o755)
        options = ["--table", "uniform", "--program", str(stub), "--directory", "out"]
        return self.run_command(
            [sys.executable, str(TOOLS / "reproduce-dfr"), *options]
        )

    def test_the_deviation_is_from_the_published_value(self) -> None:
        # The standard deviation is sqrt(0.67 * 0.33 * (1e-7 + 1e-8)) = 1.559e-4.
        for count, row, status in [
            (6701000, "| 4 | 67.01 | 67 | +0.6 | yes |", 0),
            (6670000, "| 4 | 66.7 | 67 | -19.2 | if rounded |", 0),
            (6777000, "| 4 | 67.77 | 67 | +49.4 | only if truncated |", 0),
            (6820000, "| 4 | 68.2 | 67 | +77.0 | no |", 1),
        ]:
            with self.subTest(count):
                result = self.run_comparison(count)
                self.assertIn(row, result.stdout)
                self.assertEqual(result.returncode, status)

    def test_the_failure_count_is_compared(self) -> None:
        result = self.run_comparison(6777000, failures=100)
        self.assertEqual(result.returncode, 1)
        self.assertIn("disagrees", result.stderr)


if __name__ == "__main__":
    unittest.main()
