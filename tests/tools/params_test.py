#!/usr/bin/env python3
"""Tests qcmdpc params. CMake sets CXX and INCLUDES."""

import os
import subprocess
import unittest

from simulation_fixture import ProgramTestCase

LEVEL_1 = "--r 11779 --w 142 --t 134"


class ParamsTest(ProgramTestCase):
    def assert_no_struct(self, options: str, cause: str) -> None:
        with self.subTest(options):
            result = self.run_program(f"params {options} --struct")
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(cause, result.stderr)

    def test_insecure_weights_need_study(self) -> None:
        self.assert_no_struct("--r 11779 --w 2 --t 134", "w = 2 is too small")
        for options, cause in {
            "--r 11779 --w 30 --t 134": "w = 30 is too small",
            "--r 11779 --w 142 --t 20": "t = 20 is too small",
        }.items():
            self.assert_no_struct(options, cause)
            self.assertIn("study = true", self.get_output(f"params {options} --study"))

    def test_sets_that_do_not_decode_are_rejected(self) -> None:
        for options, cause in {
            "--r 11779 --w 142 --t 5000": "t = 5000",
            "--r 11779 --w 142 --t 5000 --study": "t = 5000",
            "--r 11779 --w 142 --t 200": "t = 200",
            "--r 11779 --w 1002 --t 134": "w = 1002",
            f"{LEVEL_1} --iterations 1": "iterations = 1",
        }.items():
            self.assert_no_struct(options, cause)

    def test_errors_name_the_value(self) -> None:
        for options, cause in {
            f"{LEVEL_1} --hw-pa 0": "hw_pa = 0",
            f"{LEVEL_1} --hw-pa 5 --study": "hw_pa = 5",
            f"{LEVEL_1} --m-max 32": "--m-max: Value 32 not in range 64 to 4096",
            "--r 11779 --w 144 --t 134": "w / n0 = 72 must be odd",
            "--r 11911 --w 142 --t 134": "r = 11911 must be a prime",
        }.items():
            self.assert_no_struct(options, cause)

    def test_names_of_macros_are_rejected(self) -> None:
        for name in ("NULL", "EOF", "I", "B0", "L_tmpnam", "PRId64", "Botan", "None"):
            self.assert_no_struct(f"{LEVEL_1} --name {name}", f"--name '{name}'")
        for name in ("Mine", "QCSet1", "Bike_small"):
            text = self.get_output(f"params {LEVEL_1} --name {name} --struct")
            self.assertIn(f"struct {name} {{", text)

    def test_published_and_documented_sets_are_accepted(self) -> None:
        for options in (
            *(f"--set bike-l{level}" for level in (1, 3, 5)),
            *(f"--set qcbits-{bits}" for bits in (64, 96, 128)),
            "--set qcbits-study-80 --study",
            "--r 11933 --w 142 --t 134 --iterations 9",
        ):
            with self.subTest(options):
                text = self.get_output(f"params {options} --struct")
                self.assertIn("struct Custom {", text)

    def test_params_checks_a_set_and_prints_a_struct_that_compiles(self) -> None:
        self.assertNotIn(
            "std::size_t m_max", self.get_output("params --set qcbits-128")
        )
        text = self.get_output("params --set qcbits-128 --m-max 512 --hw-pa 47")
        for words in ("order 32748", "2^-136.86", "2^-125.99", "no security claim"):
            self.assertIn(words, text)
        self.assert_rejected("params --r 4801 --w 90 --t 84", "--study")
        self.assert_rejected("params --r 587 --w 32 --t 18", "must be odd")
        self.assertIn(
            "not prime: 3 divides it",
            self.run_program("params --r 591 --w 30 --t 18").stdout,
        )

        line = "params --r 1021 --n0 3 --w 45 --t 14 --study --name Mine"
        sizes = self.get_output(line).partition("Bytes:")[2].replace(",", "").split()
        source = f"""{self.get_output(f"{line} --struct")}
            #include <qcmdpc/kem/bike.hpp>
            using Kem = qcmdpc::Bike<Mine>;
            static_assert(Kem::public_key_size == {sizes[2]} && Kem::secret_key_size == {sizes[5]} &&
                          Kem::ciphertext_size == {sizes[12]});
            auto keys = Kem::generate();"""
        includes = [
            f"-I{path}"
            for path in os.environ["INCLUDES"].split(":")
            if path != "/usr/include"
        ]
        command = [
            os.environ["CXX"],
            "-std=c++20",
            "-fsyntax-only",
            *includes,
            "-xc++",
            "-",
        ]
        subprocess.run(command, input=source, text=True, check=True)


if __name__ == "__main__":
    unittest.main()
