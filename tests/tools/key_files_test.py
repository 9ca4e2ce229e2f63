#!/usr/bin/env python3
"""Reading key files, and protecting them from being overwritten."""

import unittest
from pathlib import Path

from program_fixture import CHUNK_SIZE, ProgramTest, make_message


class Keys(ProgramTest):
    def test_only_the_owner_reads_secrets(self) -> None:
        Path("alice").chmod(0o644)
        self.get_output("keygen --force -o alice")
        self.get_output("decrypt -i alice -o opened", self.encrypt_message(1))
        for name in ("alice", "opened"):
            self.assertEqual(Path(name).stat().st_mode & 0o777, 0o600)

    def test_a_key_loads_however_it_was_saved(self) -> None:
        sealed = self.encrypt_message(5)
        text = Path("alice").read_bytes()
        for variant in (
            text.replace(b"\n", b"\r\n"),
            b"\xef\xbb\xbf" + text,
            b"\n" + text.replace(b"\n", b" \n\n"),
            b"qcmdpc key of Alice: keep it safe\n" + text.rstrip(),
            text.replace(b"Scheme: BIKE", b"scheme: bike"),
            Path("alice.pub").read_bytes() + text,
        ):
            Path("variant").write_bytes(variant)
            self.assertEqual(
                self.get_output("decrypt -i variant", sealed), make_message(5)
            )

    def test_a_wrong_key_file_names_the_cause(self) -> None:
        sealed = self.encrypt_message(5)
        text = Path("alice").read_bytes()
        index = text.index(b"\n\n") + 9
        for cause, variant in (
            ("it is a public key", Path("alice.pub").read_bytes()),
            ("it is an encrypted file", sealed),
            ("it is empty", b""),
            ("UTF-16", text.decode().encode("utf-16")),
            ("truncated", text[:index]),
            (
                "checksum",
                text[:index] + b"AB"[text[index] == 65 :][:1] + text[index + 1 :],
            ),
            ("format version 2", text.replace(b"Version: 1", b"Version: 2")),
            ("another scheme, revision", text.replace(b"v5.1", b"v5.2")),
            ("longer than 8 MiB", b"x" * (9 << 20)),
        ):
            Path("variant").write_bytes(variant)
            self.assert_fails("decrypt -i variant -o out", cause, sealed)
        self.assert_fails("encrypt -r alice -o out", "it is a private key")
        self.assert_fails("encrypt -r nobody -o out", "'nobody': No such file")
        self.get_output("keygen -s bike-l3-v5.2+x25519 -o newer")
        self.assert_fails("decrypt -i newer", "but the key is BIKE-L3 v5.2", sealed)
        self.assert_fails(
            "keygen -s qcbits-128 -o once", "not a scheme with reusable keys"
        )

    def test_no_file_is_replaced_without_force(self) -> None:
        self.assert_fails("keygen -o alice", "'alice' exists")
        Path("bob.pub").write_text("existing")
        self.assert_fails("keygen -o bob", "'bob.pub' exists")
        self.assert_fails("encrypt -r alice.pub -o bob.pub", "--force")
        self.assert_fails(
            "decrypt -i alice -o bob.pub", "--force", self.encrypt_message(1)
        )
        self.assert_fails(
            "decrypt -i alice -f -o alice", "replace this key", self.encrypt_message(1)
        )

    def test_inspect_describes_keys_and_encrypted_files(self) -> None:
        private, public = (
            self.get_output(f"inspect {f}") for f in ("alice", "alice.pub")
        )
        self.assertIn(b"Private key, format version 1\nScheme: BIKE-L3 v5.1", private)
        self.assertEqual(private.replace(b"Private", b"Public"), public)
        Path("sealed").write_bytes(self.encrypt_message(CHUNK_SIZE + 7))
        described = self.get_output("inspect sealed").decode()
        self.assertIn(f"X25519 v1\nContents: {CHUNK_SIZE + 7} bytes", described)


class Recipients(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.get_output("keygen -s hqc-1 -o bob")
        self.alice_pem = Path("alice.pub").read_bytes()
        self.bob_pem = Path("bob.pub").read_bytes()

    def test_an_unparsable_key_is_an_error_with_its_line(self) -> None:
        line_number = self.alice_pem.count(b"\n") + 1
        for variant in (
            self.bob_pem.decode().encode("utf-16"),
            b"".join(b"> " + line for line in self.bob_pem.splitlines(keepends=True)),
            self.bob_pem.replace(b"\n", b" "),
            self.bob_pem.partition(b"\n\n")[2].partition(b"-")[0],
        ):
            Path("team").write_bytes(self.alice_pem + variant)
            self.assert_fails("encrypt -r team -o out", f"line {line_number}: ")
            self.assert_fails("inspect team", f"line {line_number}: ")

    def test_comments_between_keys_are_skipped(self) -> None:
        Path("team").write_bytes(
            b"# Alice\n" + self.alice_pem + b"Bob's key:\n" + self.bob_pem
        )
        sealed = self.get_output("encrypt -r team", b"to both")
        for key in ("alice", "bob"):
            self.assertEqual(self.get_output(f"decrypt -i {key}", sealed), b"to both")

    def test_a_private_key_is_skipped_only_beside_its_public_key(self) -> None:
        Path("team").write_bytes(self.alice_pem + Path("bob").read_bytes())
        self.assert_fails("encrypt -r team -o out", "key 2 is a private key")
        Path("pair").write_bytes(self.bob_pem + Path("bob").read_bytes())
        sealed = self.get_output("encrypt -r pair", b"text")
        self.assertEqual(self.get_output("decrypt -i pair", sealed), b"text")

    def test_a_glob_of_keys_does_not_become_the_input(self) -> None:
        Path("bob.key").write_bytes(self.bob_pem)
        Path("corrupted.pub").write_bytes(self.bob_pem[:100])
        for second in ("bob.pub", "bob.key", "corrupted.pub"):
            self.assert_fails(
                f"encrypt -r alice.pub {second}", "-r before each", b"photos"
            )

    def test_a_key_in_a_pipe_does_not_become_the_input(self) -> None:
        command = "encrypt -r alice.pub /dev/stdin"
        self.assert_fails(command, "-r before each", self.bob_pem)
        for message in (b"short", bytes(range(256)) * 2000):
            sealed = self.get_output(command, message)
            self.assertEqual(self.get_output("decrypt -i alice", sealed), message)

    def test_a_public_key_can_be_encrypted_on_purpose(self) -> None:
        for operand in ("-- bob.pub", "-o - bob.pub"):
            sealed = self.get_output(f"encrypt -r alice.pub {operand}")
            self.assertEqual(self.get_output("decrypt -i alice", sealed), self.bob_pem)


class PrivateKeyProtection(ProgramTest):
    def test_no_output_replaces_a_private_key(self) -> None:
        self.get_output("keygen -o bob")
        Path("link").symlink_to("bob")
        Path("wide").write_text(Path("bob").read_text(), encoding="utf-16")
        sealed = self.encrypt_message(1)
        for command in (
            "decrypt -i alice -f -o bob",
            "encrypt -r alice.pub -f -o link",
            "encrypt -r alice.pub -f -o wide",
            "encrypt -r alice.pub -f -o alice alice",
            "encrypt -r alice.pub -f -o alice",
        ):
            self.assert_fails(command, "holds a private key", sealed)

    def test_every_form_of_a_private_key_that_loads_is_protected(self) -> None:
        pem = Path("alice").read_bytes()
        sealed = self.encrypt_message(1)
        for form in (
            pem + b"\0",
            pem.replace(b"QCMDPC PRIVATE KEY", b"qcmdpc private key"),
            b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r"),
        ):
            Path("form").write_bytes(form)
            self.get_output("decrypt -i form", sealed)
            self.assert_fails("encrypt -r alice.pub -f -o form", "holds a private key")

    def test_a_private_key_can_be_encrypted_in_place_to_another_key(self) -> None:
        self.get_output("keygen -o bob")
        expected = Path("bob").read_bytes()
        self.get_output("encrypt -r alice.pub -f -o bob bob")
        self.assertEqual(self.get_output("decrypt -i alice bob"), expected)

    def test_keygen_never_swaps_the_two_kinds_of_key(self) -> None:
        Path("bob").write_text("existing")
        Path("bob.pub").symlink_to("bob")
        self.assert_fails("keygen -f -o bob", "the same file")
        Path("carol.pub").symlink_to("carol")
        self.assert_fails("keygen -f -o carol", "the same file")
        Path("dave.pub").symlink_to("alice")
        self.assert_fails("keygen -f -o dave", "holds a private key")
        self.assert_fails("keygen -f -o alice.pub", "ends in .pub")


if __name__ == "__main__":
    unittest.main()
