#include "keys/schemes.hpp"

#include <algorithm>
#include <cctype>

#include "common/text.hpp"
#include "keys/commands.hpp"

namespace tool {

namespace {

/// Keeps only the letters and digits, and converts them to upper case.
std::string normalize_name(const std::string& text) {
  std::string result;
  for (const char c : text) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) result += qcmdpc::detail::to_upper(c);
  }
  return result;
}

std::string strip_revision(const std::string& part) { return part.substr(0, part.rfind(" v")); }

/// Returns the first scheme for which `matches(part, scheme_part)` holds in each part of the name.
const Scheme* find_scheme(const std::string& name, auto matches) {
  const std::vector<std::string> parts = split(name, '+');
  for (const Scheme& scheme : get_schemes()) {
    if (std::ranges::equal(parts, split(std::string(scheme.name), '+'), matches)) return &scheme;
  }
  return nullptr;
}

}  // namespace

const Scheme& find_keygen_scheme(const std::string& name) {
  const Scheme* const scheme =
      find_scheme(name, [](const std::string& part, const std::string& scheme_part) {
        return normalize_name(part) == normalize_name(scheme_part) ||
               normalize_name(part) == normalize_name(strip_revision(scheme_part));
      });
  if (scheme == nullptr) {
    throw_error("--scheme: " + quote(name) +
                " is not a scheme with reusable keys, such as HQC-3 or " + default_scheme +
                "; qcmdpc list shows them");
  }
  if (scheme->is_legacy) {
    throw_error(
        "--scheme: " + std::string(scheme->name) +
        " has a decoding failure rate of 2^-64, which is too high for new keys; choose one that "
        "qcmdpc list shows, such as " +
        default_scheme);
  }
  return *scheme;
}

const Scheme& get_key_scheme(const qcmdpc::StoredKey& key) {
  for (const Scheme& scheme : get_schemes()) {
    if (key.is_of(scheme.name)) return scheme;
  }
  const std::string name(key.scheme());
  const Scheme* const other_revision =
      find_scheme(name, [](const std::string& part, const std::string& scheme_part) {
        return normalize_name(strip_revision(part)) == normalize_name(strip_revision(scheme_part));
      });
  if (other_revision == nullptr) throw_error("this program does not have the scheme " + name);
  throw_error(name + " is another revision than this program's " +
              std::string(other_revision->name));
}

}  // namespace tool
