#include "qcmdpc/encryption/stored_key.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "qcmdpc/hybrid/composite.hpp"
#include "qcmdpc/hybrid/x25519.hpp"
#include "support/testing.hpp"

namespace key_file_comments {

using qcmdpc::StoredKey;
using testing::contains_substring;

/// The base64 of its keys takes two lines.
using TestKem = qcmdpc::Composite<qcmdpc::X25519, qcmdpc::X25519>;

std::string make_public_pem() {
  const auto keys = TestKem::generate_from_seed(TestKem::KeySeed());
  return std::string(qcmdpc::text_of(StoredKey::of<TestKem>(keys.public_key).to_pem()));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t i = 0; (i = text.find(from, i)) != std::string::npos; i += to.size()) {
    text.replace(i, from.size(), to);
  }
  return text;
}

std::string encode_utf16(const std::string& ascii, bool is_big_endian) {
  std::string result;
  for (const char c : ascii) result += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return result;
}

TEST_CASE("a key that cannot be parsed is never skipped as a comment", "[hybrid][keys]") {
  const std::string pem = make_public_pem();  // 7 lines.
  const std::size_t body_index = pem.find("\n\n") + 2;
  const std::string body = pem.substr(body_index, pem.find("-----END") - body_index);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"\xFF\xFE" + encode_utf16(pem, false), "UTF-16"},
           {encode_utf16(pem, true), "UTF-16"},
           {"> " + replace_all(pem, "\n", "\n> "), "quoted"},
           {"# " + replace_all(pem, "\n", "\n# "), "quoted"},
           {"Bob> " + replace_all(pem, "\n", "\nBob> "), "quoted"},
           {replace_all(pem, "\n", " "), "joined"},
           {replace_all(pem, "\n", ""), "joined"},
           {"key = \"" + replace_all(pem, "\n", "\\n") + "\"", "joined"},
           {replace_all(pem, "\n", "<br>\n"), "joined"},
           {replace_all(pem, "-----", "\xE2\x80\x94"), "corrupted"},
           {replace_all(pem, " ", "\xC2\xA0"), "corrupted"},
           {body, "BEGIN line is missing"},
           {replace_all(body, "\n", ""), "BEGIN line is missing"},
           {replace_all(pem, "QCMDPC ", ""), "another format"},
           {"ssh-ed25519 " + body.substr(0, 60) + " bob", "another format"},
           {"age1" + std::string(58, 'q'), "another format"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(StoredKey::all_from_pem(pem + text),
                      contains_substring("line 8: ") && contains_substring(cause));
    CHECK_THROWS_WITH(StoredKey::all_from_pem(std::string(text).append("\n").append(pem)),
                      contains_substring("line 1: ") && contains_substring(cause));
  }
}

TEST_CASE("a key is never skipped as an unknown field of another key", "[hybrid][keys]") {
  const std::string pem = make_public_pem();
  const std::string field = "Comment: " + replace_all(pem, "\n", " ");
  CHECK_THROWS_WITH(StoredKey::all_from_pem(replace_all(pem, "\n\n", "\n" + field + "\n\n")),
                    contains_substring("line 4: "));
}

TEST_CASE("comments around keys are skipped", "[hybrid][keys]") {
  const std::string pem = make_public_pem();
  const std::string base64_line = replace_all("................", ".", "aB3/") + "\n";
  for (const std::string& comment : std::vector<std::string>{
           "# qcmdpc public key of Zo\xC3\xAB", "Send qcmdpc public key to Bob",
           "----- Bob's key -----", "Latin-1: Zo\xEB", "ssh-keygen does not make these",
           "Keys start with -----BEGIN QCMDPC PUBLIC KEY-----\nSHA-256: " + std::string(64, 'f'),
           "-----BEGIN PGP SIGNATURE-----\n" + base64_line + "-----END PGP SIGNATURE-----",
           std::string(1, '\0')}) {
    CAPTURE(comment);
    const std::string text = replace_all("@\n" + pem + "@\n", "@", comment);
    CHECK(StoredKey::all_from_pem(text + text).size() == 2);
  }
}

}  // namespace key_file_comments
