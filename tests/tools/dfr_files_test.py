#!/usr/bin/env python3
"""Tests the reading of results: those of earlier releases, incomplete ones, and malformed ones.

Commit 6445e6a wrote the files in samples/dfr. Never regenerate them. commands.txt there has the
commands for all but the two checkpoints, of which one was ended by SIGKILL.
"""

import json
import shutil
import unittest
from typing import Any

from simulation_fixture import SAMPLES, SMALL, ProgramTestCase, parse_totals

DERIVED_FIELDS = ("rate", "log2_rate", "interval", "mean_iterations")


def parse_counts(text: str) -> Any:
    """Omits the floating-point fields, whose last digits depend on the platform."""
    return [point | dict.fromkeys(DERIVED_FIELDS) for point in parse_totals(text)]


def load_point(name: str = "point.json") -> Any:
    return json.loads((SAMPLES / name).read_text())


class SampleTestCase(ProgramTestCase):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(SAMPLES, self.directory, dirs_exist_ok=True)


class ReleasedFilesTest(SampleTestCase):
    def test_every_sample_merges_unchanged_and_replays(self) -> None:
        paths = sorted(SAMPLES.glob("*.json"))
        self.assertEqual(len(paths), 13)
        for path in paths:
            with self.subTest(path.name):
                expected = parse_counts(path.read_text())
                merged = self.get_output(f"merge {path.name} --json")
                self.assertEqual(parse_counts(merged), expected)
                for number, point in enumerate(expected, 1):
                    if point["failures"]:
                        trace = self.get_output(f"replay {path.name} --point {number}")
                        self.assertIn(f"trial {point['failing_trials'][0]},", trace)
                        self.assertIn("\nfailed", trace)

    def test_the_same_commands_give_the_same_counts(self) -> None:
        for line in (SAMPLES / "commands.txt").read_text().splitlines():
            name, command = line.split(": ")
            with self.subTest(name):
                self.assertEqual(
                    parse_counts(self.get_output(command)),
                    parse_counts((SAMPLES / name).read_text()),
                )

    def test_checkpoints_resume(self) -> None:
        line = f"{SMALL.replace('587', '587,600')} --trials 5000 --json"
        expected = parse_totals(self.get_output(line))
        for name in ("checkpoint.json", "killed-checkpoint.json"):
            resumed = self.get_output(f"{line} --checkpoint {name}")
            self.assertEqual(parse_totals(resumed), expected)

    def test_reformatted_results_are_read_from_a_pipe(self) -> None:
        text = json.dumps(load_point("sweep.json"), indent=2, sort_keys=True)
        result = self.run_program("merge /dev/stdin --json", input=text)
        self.assertEqual(parse_counts(result.stdout), parse_counts(text))

    def test_the_size_limit_applies_to_each_point(self) -> None:
        point = json.dumps(load_point()) + (3 << 20) * " "
        text = f'{{"points": [{",".join(4 * [point])}]}}'
        result = self.run_program("merge /dev/stdin --json", input=text)
        self.assertEqual(parse_counts(result.stdout), parse_counts(text))


class MissingTrialsTest(SampleTestCase):
    def test_missing_ranges_are_named(self) -> None:
        point = load_point()
        point["run"] |= {"trials": 2**62, "max_failures": 50}
        (self.directory / "unfinished.json").write_text(json.dumps(point))
        for files, expected in {
            "shard-0.json shard-2.json": "point 1: missing trials [334, 667)\n",
            "shard-1.json --csv": "missing trials [0, 334), [667, 1000)\n",
            "merged-with-gap.json --json": "missing trials [334, 667)\n",
            "killed-checkpoint.json": "point 2: missing trials [0, 1000000)\n",
            "unfinished.json": "missing trials from 1000 until failure 50\n",
        }.items():
            with self.subTest(files):
                result = self.run_program(f"merge {files}")
                self.assertEqual(result.returncode, 0)
                self.assertIn(expected, result.stderr)

    def test_complete_results_report_no_missing_trials(self) -> None:
        for files in ("merged-with-gap.json shard-1.json", "many-failures.json"):
            result = self.run_program(f"merge {files}")
            self.assertEqual((result.returncode, result.stderr), (0, ""))


class MalformedFilesTest(ProgramTestCase):
    def assert_malformed(self, document: Any, cause: str) -> None:
        """Every command that reads results rejects `document`, in one short, printable line."""
        text = document if isinstance(document, str) else json.dumps(document)
        (self.directory / "bad").write_text(text, errors="surrogateescape")
        for line in ("merge bad", "replay bad", f"{SMALL} --checkpoint bad"):
            with self.subTest(line, cause=cause):
                result = self.run_program(line)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn(cause, result.stderr)
                self.assertTrue(result.stderr.removesuffix("\n").isprintable())
                self.assertLess(len(result.stderr), 1000)

    def test_limits(self) -> None:
        nested = 200000 * "[" + 200000 * "]"
        for text in (nested, f'{{"format": {nested}}}', f'{{"points": {nested}}}'):
            self.assert_malformed(text, "nesting exceeds 8 levels")
        self.assert_malformed({"format": (9 << 20) * "x"}, "longer than 8 MiB")
        self.assert_malformed({"format": 100000 * [{}]}, "over 64 JSON objects")
        self.assert_malformed({"extrapolations": 100001 * [{}]}, "over 100000")
        self.assert_malformed({"format": 100000 * "x"}, "format: expected")

    def test_histogram_keys_are_bounded(self) -> None:
        for key in (str(2**24 - 1), "6", "05"):
            point = load_point() | {"histogram": {key: 964}}
            self.assert_malformed(point, f"5 iterations, got {key}")
        point = load_point("one-round.json")
        point["settings"] |= {"r": 2**22, "t": 2**23}
        point["histogram"] = {str(2**25): 91}
        self.assert_malformed(point, "over 33554432 bins")

    def test_control_characters_are_escaped(self) -> None:
        for code in ("\x1b[2J", "\x9b2J", "\n"):
            for name in ("decoder", "keys", "errors", "r", "fixed", code):
                point = load_point()
                point["settings"][name] = code
                self.assert_malformed(point, "is not a result")
            self.assert_malformed(load_point() | {"histogram": {code: 1}}, "histogram")
            point = load_point()
            point["run"]["target"] = code
            self.assert_malformed(point, "target")
        self.assert_malformed('"\udc9b2J"', "\\x9B")
        for line in (
            "merge \x1b[2J",
            f"{SMALL} --keys \x1b[2J",
            f"{SMALL} --n0 \x1b[2J",
        ):
            self.assert_rejected(line, "\\x1B[2J")

    def test_inconsistent_counts(self) -> None:
        point = load_point()
        failing = point["failing_trials"]
        overflowing = dict.fromkeys("1234", 2**62) | {"5": 964}
        for change, cause in [
            ({"wrong_errors": 37}, "wrong_errors = 37 exceeds failures = 36"),
            ({"trials": 999}, "trials = 999, but ranges cover 1000"),
            ({"failures": 1001}, "failures = 1001 exceeds trials = 1000"),
            ({"histogram": overflowing}, "does not sum to"),
            ({"failing_trials": failing[1:]}, "35 entries, expected 36"),
            ({"failing_trials": failing[::-1]}, "not strictly increasing"),
            ({"failing_trials": [*failing[1:], 1000]}, "trial 1000 is outside"),
            ({"ranges": [[0, 1000, 2000]]}, "expected [first, end]"),
            ({"ranges": [[500, 1000], [0, 500]]}, "out of order"),
            ({"run": point["run"] | {"seconds": -1}}, "seconds"),
        ]:
            self.assert_malformed(point | change, cause)

    def test_invalid_settings(self) -> None:
        point = load_point()
        for change, cause in [
            ({"r": "587:600"}, "the setting r has"),
            ({"t": [21, 22]}, "the setting t has"),
            ({"fixed_key": 0}, "the setting fixed_key has"),
            ({"seed": None}, "the setting seed has"),
            ({"r": 0}, "r = 0"),
        ]:
            settings = point["settings"] | change
            self.assert_malformed(point | {"settings": settings}, cause)

    def test_invalid_structure(self) -> None:
        self.assert_malformed(json.dumps(load_point())[:-9], "is not a result")
        self.assert_malformed([], "not a JSON object")
        for points in ([], [load_point(), 1], {"first": load_point()}):
            self.assert_malformed({"points": points}, "not a non-empty list")


if __name__ == "__main__":
    unittest.main()
