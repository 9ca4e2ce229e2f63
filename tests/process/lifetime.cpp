// Uses the library as a daemon does, and in global objects. The argument names the scenario, and
// exit status 0 means that it passed.

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <qcmdpc/encryption/seal.hpp>
#include <qcmdpc/encryption/stored_key.hpp>
#include <qcmdpc/hybrid/x25519.hpp>
#include <qcmdpc/symmetric/aes_ctr_prf.hpp>
#include <string_view>

namespace {

using namespace qcmdpc;
using Kem = X25519;

void require(bool condition) {
  if (!condition) std::_Exit(1);
}

void exchange_message() {
  const auto [public_key, secret_key] = Kem::generate();
  require(public_key != Kem::generate().public_key);
  require(text_of(open<Kem>(secret_key, seal<Kem>(public_key, bytes_of("text")))) == "text");
}

// These are constructed before `main` first calls Botan, and so are destroyed after whatever Botan
// creates on first use.
struct ExchangeAtExit {
  bool enabled = false;
  ~ExchangeAtExit() {
    if (enabled) exchange_message();
  }
} exchange_at_exit;
std::optional<StoredKey> stored_key;
SecureBytes pem;
std::optional<Sealer> sealer;
std::optional<Opener> opener;
std::optional<AesCtrPrf> prf;
std::optional<Sponges<1>> sponge;

/// After `closefrom`, the numbers of all earlier descriptors refer to /dev/zero.
void generate_after_closing_descriptors() {
  exchange_message();
  const pid_t child = fork();
  if (child == 0) {
    closefrom(3);
    for (int i = 0; i < 16; ++i) require(open("/dev/zero", O_RDONLY) >= 0);
    exchange_message();
    std::_Exit(0);
  }
  int status = 1;
  require(waitpid(child, &status, 0) == child && status == 0);
}

void assign_global_objects() {
  const auto seed = draw<Kem::KeySeed>(system_rng());
  const auto keys = Kem::generate_from_seed(seed);
  stored_key = StoredKey::of<Kem>(seed);
  pem = stored_key->to_pem();
  opener.emplace(Identity::of<Kem>(keys.secret_key), [](ByteView /*text*/) {});
  sealer.emplace(Recipient::of<Kem>(keys.public_key), [](ByteView part) { opener->write(part); });
  sealer->write(pem);
  prf.emplace(seed.span());
  sponge.emplace(sha3(256)).absorb({seed.span()});
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view scenario = argc == 2 ? argv[1] : "";
  if (scenario == "closed-descriptors") {
    generate_after_closing_descriptors();
  } else if (scenario == "global-destructor") {
    exchange_message();
    exchange_at_exit.enabled = true;
  } else if (scenario == "global-objects") {
    assign_global_objects();
  } else {
    return 2;
  }
}
