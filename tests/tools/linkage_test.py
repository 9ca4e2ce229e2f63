#!/usr/bin/env python3
"""What the executable imports from shared libraries."""

import platform
import re
import shutil
import subprocess
import unittest

from program_fixture import PROGRAM


@unittest.skipUnless(
    platform.libc_ver()[0] == "glibc" and shutil.which("readelf"),
    "needs glibc and readelf",
)
class Linkage(unittest.TestCase):
    def test_botan_is_a_shared_library(self) -> None:
        dynamic_section = subprocess.check_output(["readelf", "-d", PROGRAM], text=True)
        self.assertIn("[libbotan", dynamic_section)

    def test_file_offsets_have_64_bits(self) -> None:
        # glibc selects these names on every architecture, so a 64-bit build shows what a 32-bit
        # build would call.
        symbols = subprocess.check_output(
            ["readelf", "-W", "--dyn-syms", PROGRAM], text=True
        )
        self.assertEqual(set(re.findall(r" (lseek\w*)@", symbols)), {"lseek64"})


if __name__ == "__main__":
    unittest.main()
