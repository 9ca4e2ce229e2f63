#include "keys/key_pair_writer.hpp"

#include <filesystem>
#include <format>
#include <optional>
#include <span>

#include "common/atomic_file.hpp"
#include "common/files.hpp"
#include "common/paths.hpp"
#include "common/signals.hpp"
#include "common/text.hpp"
#include "keys/key_files.hpp"

namespace tool {

namespace {

/// An `AtomicFile` whose commit can be rolled back.
class RevertibleFile : public AtomicFile {
 public:
  RevertibleFile(const std::string& path, Options options) : AtomicFile(path, options) {
    if (!is_replacement()) return;
    backup_.emplace(path, options);
    Input previous(get_target_path());
    qcmdpc::SecureBytes buffer(1 << 14);
    while (const std::size_t size = previous.read(buffer)) {
      backup_->write(std::span(buffer).first(size));
    }
  }

  /// Restores the state of the path at construction.
  void revert() {
    if (backup_) {
      backup_->commit();
    } else if (is_committed()) {
      remove_target();
    }
  }

 private:
  std::optional<AtomicFile> backup_;
};

void check_key_path(const std::string& path) {
  if (path == standard_stream || find_aliased_descriptor(path)) {
    throw qcmdpc::Error(quote(path) + ": a key needs a regular file");
  }
}

/// Throws if either key would land where the other kind is expected.
void check_targets(const std::string& path, const AtomicFile& private_file,
                   const AtomicFile& public_file) {
  const std::string name = quote(path), public_name = quote(path + ".pub");
  const std::filesystem::path target = private_file.get_target_path();
  const std::filesystem::path public_target = public_file.get_target_path();
  if (target.filename() == public_target.filename() &&
      std::filesystem::equivalent(target.parent_path(), public_target.parent_path())) {
    throw qcmdpc::Error(name + " and " + public_name + " are the same file; remove the link");
  }
  if (path.ends_with(".pub") || private_file.get_target_path().ends_with(".pub")) {
    throw qcmdpc::Error(name +
                        ": --output names the private key, so it must not lead to a file "
                        "that ends in .pub");
  }
  if (!scan_for_keys(public_file.get_target_path(), qcmdpc::StoredKey::Kind::private_key).empty()) {
    throw qcmdpc::Error(public_name + " holds a private key, which the public key would replace");
  }
}

}  // namespace

void write_key_pair(const std::string& path, const qcmdpc::StoredKey& private_key,
                    const qcmdpc::StoredKey& public_key, bool replace) {
  const std::string public_path = path + ".pub";
  check_key_path(path);
  check_key_path(public_path);
  RevertibleFile private_file(path, {.replace = replace, .is_secret = true});
  RevertibleFile public_file(public_path, {.replace = replace});
  check_targets(path, private_file, public_file);
  private_file.write(private_key.to_pem());
  public_file.write(public_key.to_pem());
  private_file.sync();
  public_file.sync();

  block_signals_until_exit();
  try {
    if (public_file.is_replacement()) public_file.remove_target();
    private_file.commit();
    public_file.commit();
  } catch (const qcmdpc::Error& error) {
    try {  // The reverse order keeps the invariant.
      if (public_file.is_committed()) public_file.remove_target();
      if (private_file.is_committed()) private_file.revert();
      public_file.revert();
    } catch (const qcmdpc::Error& rollback_error) {
      throw qcmdpc::Error(std::format(
          "{}; the rollback failed too ({}). If {} is missing, qcmdpc inspect --public {} prints "
          "it",
          error.what(), rollback_error.what(), quote(public_path), quote(path)));
    }
    throw;
  }

  // With two concurrent runs, one may write the last private key and the other the last public key.
  for (const auto& key : scan_for_keys(path, qcmdpc::StoredKey::Kind::private_key)) {
    if (contains_public_key_of({public_key}, key)) continue;
    public_file.remove_target();
    throw qcmdpc::Error(std::format(
        "another process replaced {0} meanwhile; qcmdpc inspect --public {0} prints its public key",
        quote(path)));
  }
}

}  // namespace tool
