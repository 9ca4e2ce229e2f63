#!/usr/bin/env python3
"""The schemes of the program, and the stability of their keys."""

import base64
import hashlib
import re
import unittest
from pathlib import Path

from program_fixture import (
    ProgramTest,
    make_message,
)

NAMED_KEMS_PATH = Path(__file__).resolve().parents[2] / "tools/schemes/named.txt"

# The first 80 bits of the SHA-256 of the public key of `make_private_pem`, alone and with X25519.
# A key file holds only a seed, so a change to any of these invalidates existing keys.
PUBLIC_KEY_DIGESTS = {
    "BIKE-L1 v5.1": ("205bb290cdb9c0bc982c", "6623ec7f9f05b7c385cd"),
    "BIKE-L3 v5.1": ("b234f27717fc1ec32a6d", "bd3519ce06e04e54857b"),
    "BIKE-L5 v5.1": ("05f66a7a95ecfbd9d25a", "7d5f5e10b35b96a73f13"),
    "BIKE-L1 v5.2": ("e3182bd0d77b999f2b23", "d1b77d34dc645a4970d8"),
    "BIKE-L3 v5.2": ("63f2955cb47d438a15d4", "d9f7fcdbe23074c30909"),
    "BIKE-L5 v5.2": ("68e8512566f62613770f", "6438f4dfc18497e03c92"),
    "HQC-1 v5.1": ("6551224e846c170119cc", "6b6743da7f14cec70d72"),
    "HQC-3 v5.1": ("0f1a44227a8c4dfd8998", "50f3d6e173c20841da13"),
    "HQC-5 v5.1": ("3d7173d91e9d792357e0", "7c1a4a2350bc5c0521ea"),
    "HQC-1 v5.0s": ("0abd7e244e2547b37279", "5ead74c1719ac9703e3e"),
    "HQC-3 v5.0s": ("cc9fdeeb0244731753c7", "a86cdb4e82ffa0b69688"),
    "HQC-5 v5.0s": ("8ab67ac4a2e15e9f0c79", "fb72f69af2eb7b01d61a"),
    "LEDA-1-2-128 v1": ("5753255b7654d7137c4c", "b45dc878d6bf5caf2cf8"),
    "LEDA-1-3-128 v1": ("b92993f9f010b1fea264", "c1b9b44f41aa9fab785c"),
    "LEDA-1-4-128 v1": ("644a073c00c34d56e8b1", "52984778cbd9c196df41"),
    "LEDA-1-2-64 v1": ("cb7ec264ac7c684f98ac", "7b561e48063427958e80"),
    "LEDA-1-3-64 v1": ("3bd8d4e3da75c8e84483", "7335350b69cabf57e612"),
    "LEDA-1-4-64 v1": ("bff5084c187b3b25b942", "bbb17d2269ab372e37dd"),
    "LEDA-3-2-192 v1": ("0b28f4954fb2bddcca80", "44be7a6576decba90ff6"),
    "LEDA-3-3-192 v1": ("21bf14c19d2a061f3d8d", "18e19f8263d97214ec4f"),
    "LEDA-3-4-192 v1": ("5eaf2b7f4c17a686cfa8", "eb297afc861ec15a5d97"),
    "LEDA-3-2-64 v1": ("51b11ff394cd0d5be117", "7e3d2f9bc89bf26d50ed"),
    "LEDA-3-3-64 v1": ("56d37361c50d3ecb8f20", "5ff8faa336c3822f4b08"),
    "LEDA-3-4-64 v1": ("784e29d8f5d3c29611f6", "4e66aaf16477368a261e"),
    "LEDA-5-2-256 v1": ("441b5e66fe6b24c2f5d7", "67a7344d349c34f248dd"),
    "LEDA-5-3-256 v1": ("ae3c8aa0426d4e5c16db", "cd547f79a3b1f06af409"),
    "LEDA-5-4-256 v1": ("273033f5422ecd36a03e", "32db06f4a7deaba7125a"),
    "LEDA-5-2-64 v1": ("7d79e5e9161629cff22b", "5bcee8c67e851669c1be"),
    "LEDA-5-3-64 v1": ("f9ed159c936a58532248", "939192ea5225674925de"),
    "LEDA-5-4-64 v1": ("5750ab150a6aab210b54", "b0865ba07dbead3bc9bb"),
}
EXPECTED_DIGESTS = {
    name + suffix: digest
    for name, digests in PUBLIC_KEY_DIGESTS.items()
    for suffix, digest in zip(("", " + X25519 v1"), digests, strict=True)
}


def make_private_pem(scheme: str) -> str:
    """Returns a key file as docs/formats.md specifies it, with SHAKE128("message") as the seed."""
    seed = make_message(
        (32 if scheme.startswith("HQC") else 64) + 32 * scheme.count("+")
    )
    checksum = hashlib.sha256(b"qcmdpc 1 checksum" + seed).digest()[:4]
    checksum += hashlib.sha256(f"PRIVATE {scheme}".upper().encode()).digest()[:4]
    return (
        f"-----BEGIN QCMDPC PRIVATE KEY-----\nVersion: 1\nScheme: {scheme}\n\n"
        f"{base64.b64encode(seed + checksum).decode()}\n-----END QCMDPC PRIVATE KEY-----\n"
    )


class Schemes(ProgramTest):
    def test_every_seed_gives_its_pinned_public_key(self) -> None:
        keys = "".join(map(make_private_pem, EXPECTED_DIGESTS))
        description = self.get_output("inspect -", keys.encode()).decode()
        actual = re.findall(r"Scheme: (.*)\nFingerprint: (.*)", description)
        self.assertEqual(
            {name: digest.replace(" ", "")[:20] for name, digest in actual},
            EXPECTED_DIGESTS,
        )

    def test_every_scheme_opens_one_file(self) -> None:
        keys = [make_private_pem(name).encode() for name in EXPECTED_DIGESTS]
        Path("all.pub").write_bytes(
            self.get_output("inspect --public -", b"".join(keys))
        )
        self.get_output("encrypt -r all.pub -o sealed", b"to all")
        for key in keys:
            self.assertEqual(
                self.get_output("decrypt -i - sealed", key), b"to all", key
            )
        self.assert_fails("decrypt -i alice sealed", "for another key")

    def test_all_but_the_high_dfr_sets_are_offered(self) -> None:
        listing = self.get_output("list").decode()
        self.assertRegex(listing, "HQC-1 v5.1 +2241 +4433\n")
        offered = [name for name in PUBLIC_KEY_DIGESTS if "-64 " not in name]
        self.assertEqual(re.findall(r"(.* v\S+) +\d", listing), offered)
        for name in EXPECTED_DIGESTS:
            command = [
                "keygen",
                "-f",
                "-o",
                "key",
                "-s",
                name.lower().replace(" ", "-"),
            ]
            if "-64 " in name:
                self.assert_fails(command, "too high for new keys")
            else:
                self.get_output(command)
                self.assertIn(f"Scheme: {name}\n", Path("key").read_text())

    def test_every_program_scheme_in_named_txt_has_a_pinned_key(self) -> None:
        rows = re.findall(
            r"(?m)^([^#|]+?) +\|.*\| (keygen|legacy)$", NAMED_KEMS_PATH.read_text()
        )
        self.assertEqual(
            dict(rows),
            {
                name: "legacy" if "-64 " in name else "keygen"
                for name in PUBLIC_KEY_DIGESTS
            },
        )

    def test_the_default_is_hqc_3_with_x25519(self) -> None:
        expected = b"HQC-3 v5.1 + X25519 v1\n"
        self.get_output("keygen -o bob")
        self.assertIn(b"Scheme: " + expected, Path("bob.pub").read_bytes())
        self.assertIn(
            b"Default: " + expected + b"SIMD target: ", self.get_output("list")
        )


if __name__ == "__main__":
    unittest.main()
