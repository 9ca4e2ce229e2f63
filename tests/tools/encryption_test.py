#!/usr/bin/env python3
"""Round trips and corrupted files. CMake sets DECRYPTOR if it built the independent decryptor."""

import os
import resource
import shutil
import signal
import subprocess
import unittest
from pathlib import Path
from typing import Any

from program_fixture import (
    CHUNK_SIZE,
    HEADER_SIZE,
    SEALED_CHUNK_SIZE,
    TIMEOUT,
    ProgramTest,
    make_message,
)

SAMPLES = Path(__file__).resolve().parent / "samples"


class RoundTrips(ProgramTest):
    def test_every_length_near_a_boundary(self) -> None:
        boundary_sizes = [
            n * CHUNK_SIZE + step for n in (1, 2, 9) for step in (-16, -1, 0, 1, 16)
        ]
        for size in (0, 1, *boundary_sizes):
            with self.subTest(size):
                Path("text").write_bytes(make_message(size))
                self.get_output("encrypt -r alice.pub -f -o sealed text")
                sealed = Path("sealed").read_bytes()
                self.assertEqual(
                    len(sealed), HEADER_SIZE + size + 16 * (size // CHUNK_SIZE + 1)
                )
                self.assertEqual(
                    self.get_output("decrypt -i alice", sealed), make_message(size)
                )
                self.get_output(
                    "decrypt -i alice -f -o opened", self.encrypt_message(size)
                )
                self.assertEqual(Path("opened").read_bytes(), make_message(size))

    def test_a_file_may_be_its_own_output(self) -> None:
        Path("diary").write_bytes(make_message(3 * CHUNK_SIZE))
        self.assert_fails("encrypt -r alice.pub -o diary diary", "--force")
        with Path("diary").open("ab") as same:
            self.assert_fails("encrypt -r alice.pub diary", "in place", stdout=same)
        self.get_output("encrypt -r alice.pub --force -o diary diary")
        self.get_output("keygen -s bike-l3+x25519 -o bob")
        self.assert_fails("decrypt -i bob --force -o diary diary", "for another key")
        self.get_output("decrypt -i alice --force -o diary diary")
        self.assertEqual(Path("diary").read_bytes(), make_message(3 * CHUNK_SIZE))

    def test_the_frozen_files_of_version_1(self) -> None:
        keys = sorted(SAMPLES.glob("*.key"))
        self.assertEqual(len(keys), 6)
        for key in keys:
            for size in (0, CHUNK_SIZE + 1):
                sealed = (SAMPLES / f"{size}.qc").read_bytes()
                shutil.copy(key, "key")
                self.assertEqual(
                    self.get_output("decrypt -i key", sealed), make_message(size)
                )
            public = Path(f"{key}.pub").read_bytes()
            self.assertEqual(self.get_output("inspect --public key"), public)

    @unittest.skipUnless(os.environ.get("DECRYPTOR"), "needs liboqs and OpenSSL")
    def test_an_independent_decryptor_opens_our_files(self) -> None:
        self.get_output("keygen -s bike-l1 -o bob")
        for size in (0, 1, CHUNK_SIZE, 2 * CHUNK_SIZE + 5):
            self.get_output(
                "encrypt -r alice.pub -r bob.pub -f -o sealed", make_message(size)
            )
            for key in ("alice", "bob"):
                opened = subprocess.check_output(
                    [os.environ["DECRYPTOR"], key, "sealed"]
                )
                self.assertEqual(opened, make_message(size))


class Corruption(ProgramTest):
    def test_no_corrupted_file_leaves_output(self) -> None:
        size = 3 * CHUNK_SIZE + 100
        sealed, other = self.encrypt_message(size), self.encrypt_message(size)
        header = sealed[:HEADER_SIZE]
        a, b, c, last = (
            sealed[i : i + SEALED_CHUNK_SIZE]
            for i in range(HEADER_SIZE, len(sealed), SEALED_CHUNK_SIZE)
        )

        def flip_bit(index: int) -> bytes:
            return sealed[:index] + bytes([sealed[index] ^ 1]) + sealed[index + 1 :]

        # The cause, the bytes, and how many chunks come before the corruption.
        for cause, corrupted, intact_chunk_count in (
            ("it is empty", b"", 0),
            ("does not start with the magic", b"plain text, and enough of it", 0),
            ("format version 0", flip_bit(7), 0),
            ("truncated header", header[:-1], 0),
            ("header is corrupted", flip_bit(100), 0),
            ("header is corrupted", flip_bit(HEADER_SIZE - 1), 0),
            ("stanza 1 needs 68683 bytes, 3195 remain", flip_bit(40), 0),
            ("truncated", header, 0),
            ("truncated", header + a + b, 2),
            ("truncated", sealed[:-1], 3),
            ("truncated", header + a + b + last, 2),
            ("out of order", header + a + c + b + last, 1),
            ("out of order", header + a + a + b + c + last, 1),
            ("chunk 0 is corrupted", header + other[HEADER_SIZE:], 0),
            (
                "chunk 2 is corrupted",
                flip_bit(HEADER_SIZE + 2 * SEALED_CHUNK_SIZE + 5),
                2,
            ),
            ("extended", sealed + b"\n", 3),
            ("extended", sealed + other, 3),
        ):
            self.assert_fails("decrypt -i alice -o out", cause, corrupted)
            piped = self.run_program("decrypt -i alice", corrupted)
            self.assertEqual(piped.returncode, 1)
            self.assertEqual(
                piped.stdout, make_message(intact_chunk_count * CHUNK_SIZE), cause
            )

    def test_a_full_disk_changes_no_file(self) -> None:
        def limit_file_size() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        sealed = self.encrypt_message(3 * CHUNK_SIZE)
        Path("old").write_text("existing")
        for command in (
            "keygen -o bob",
            "encrypt -r alice.pub -o out",
            "decrypt -i alice -o out",
            "decrypt -i alice --force -o old",
        ):
            self.assert_fails(
                command, "File too large", sealed, preexec_fn=limit_file_size
            )
        self.assert_fails("decrypt -i alice -o /dev/full", "No space left", sealed)

    def start_with_open_input(
        self, command: str, data: bytes, **options: Any
    ) -> subprocess.Popen[bytes]:
        """Writes `data` to the program, and leaves its standard input open."""
        process = self.start_program(command, stdin=subprocess.PIPE, **options)
        assert process.stdin
        process.stdin.write(data)
        process.stdin.flush()
        return process

    def test_an_interrupt_changes_no_file(self) -> None:
        before = self.read_files()
        # This exceeds the pipe's capacity, so the program has begun to write.
        start = self.encrypt_message(20 * CHUNK_SIZE)[:-1]
        for command in ("encrypt -r alice.pub -o out", "decrypt -i alice -o out"):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                process = self.start_with_open_input(
                    command,
                    start,
                    preexec_fn=lambda n=number: signal.signal(n, signal.SIG_DFL),
                )
                process.send_signal(number)
                self.assertEqual(process.wait(TIMEOUT), -number)
                self.assertEqual(self.read_files(), before)

    def test_a_header_over_a_limit_is_rejected_from_its_prefix(self) -> None:
        for count, size in ((257, 4000), (1, (4 << 20) + 1)):
            start = b"qcmdpc\0\1" + count.to_bytes(2, "big") + size.to_bytes(4, "big")
            process = self.start_with_open_input(
                "decrypt -i alice", start, stderr=subprocess.PIPE
            )
            self.assertEqual(process.wait(TIMEOUT), 1)
            assert process.stderr
            self.assertIn(b"but the limit is", process.stderr.read())


if __name__ == "__main__":
    unittest.main()
