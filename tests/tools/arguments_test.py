#!/usr/bin/env python3
"""Command lines that a shell or a script gets subtly wrong."""

import os
import unittest
from pathlib import Path

from program_fixture import ProgramTest


class Arguments(ProgramTest):
    def test_an_empty_value_does_not_consume_the_next_argument(self) -> None:
        Path("notes").write_text("existing")
        for command in (
            "encrypt -r alice.pub --force --output= notes",
            "encrypt -r alice.pub --force -o '' notes",
            "encrypt --recipient= alice.pub",
            "encrypt -r alice.pub ''",
            "keygen --force --output= notes",
        ):
            self.assert_fails(command, "the value is empty")

    def test_an_option_is_not_taken_for_a_missing_value(self) -> None:
        for command in ("keygen -o --force", "encrypt -r alice.pub -f -o -- alice.pub"):
            self.assert_fails(command, "--output needs a value")

    def test_any_file_name_names_that_file(self) -> None:
        for name in ("++", "%%", "[a,b]", "{}", "list", "a=", "-- -x", "-- --output="):
            with self.subTest(name):
                Path(name.removeprefix("-- ")).write_text("file")
                sealed = self.get_output(f"encrypt -r alice.pub {name}", b"stdin")
                self.assertEqual(self.get_output("decrypt -i alice", sealed), b"file")
        Path("++").write_bytes(Path("alice.pub").read_bytes())
        self.assertIn(b"Public key", self.get_output("inspect ++"))

    def test_one_stream_cannot_hold_both_the_key_and_the_data(self) -> None:
        key = Path("alice.pub").read_bytes()
        for paths in ("-", "/dev/stdin", "/dev/fd/0", "- /dev/stdin"):
            self.assert_fails(f"encrypt -r {paths}", "both a key and the data", key)
        with Path("alice.pub").open("rb") as file:
            self.assert_fails(
                "encrypt -r /dev/stdin", "both a key and the data", stdin=file
            )
        Path("notes").write_text("text")
        sealed = self.get_output("encrypt -r /dev/stdin notes", key)
        self.assertEqual(self.get_output("decrypt -i alice", sealed), b"text")

    def test_a_key_in_place_of_a_path_is_not_echoed(self) -> None:
        pem = Path("alice").read_text()
        secret_line = pem.splitlines()[4].encode()
        for prefix in ("decrypt -i", "encrypt -r", "inspect", "keygen -o", "merge", ""):
            for words in ([pem.strip()], pem.split(), ["Comment\n" + pem]):
                with self.subTest(prefix=prefix, word_count=len(words)):
                    result = self.run_program([*prefix.split(), *words])
                    self.assertNotIn(secret_line, result.stderr + result.stdout)
                    self.assertIn(b"a path is expected", result.stderr)
                    self.assertEqual(result.returncode, 1)


class ClosedDescriptors(ProgramTest):
    def test_messages_do_not_reach_a_key_file(self) -> None:
        self.get_output("keygen -o bob", preexec_fn=lambda: os.close(2))
        self.assertTrue(Path("bob").read_text().endswith("PRIVATE KEY-----\n"))
        self.assertEqual(
            self.get_output("inspect --public bob"), Path("bob.pub").read_bytes()
        )

    def test_a_closed_stream_is_an_error(self) -> None:
        for descriptor, arguments in (
            (0, "-o out"),
            (0, "-o out /dev/stdin"),
            (1, "-o -"),
            (1, "-o /dev/stdout"),
        ):
            self.assert_fails(
                f"encrypt -r alice.pub {arguments}",
                "Bad file descriptor",
                preexec_fn=lambda number=descriptor: os.close(number),
            )


if __name__ == "__main__":
    unittest.main()
