// The library after the headers and macros that applications commonly have, under strict warnings.
// tests/CMakeLists.txt compiles it as GNU C++, in which <complex.h> defines `I`.

#include <boost/asio/serial_port.hpp>

// Boost itself does not compile after <complex.h>.
#include <arpa/inet.h>
#include <complex.h>  // NOLINT(modernize-deprecated-headers)
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <net/if.h>
#include <netdb.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <syslog.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>

// Qt's keywords, and macros of X11, curses and Objective-C.
#define slots
#define signals public
#define emit
#define foreach Q_FOREACH
#define forever for (;;)
#define Always 2
#define Bool int
#define Complex 0
#define False 0
#define None 0L
#define Status int
#define Success 0
#define True 1
#define ERR (-1)
#define OK (0)
#define NO false
#define YES true
#define nil nullptr

#include <qcmdpc/analysis/assessment.hpp>
#include <qcmdpc/analysis/campaign.hpp>
#include <qcmdpc/analysis/replay.hpp>
#include <qcmdpc/analysis/simulator.hpp>
#include <qcmdpc/qcmdpc.hpp>

#include "support/subjects.hpp"

#if !defined(I) || !defined(slots) || !defined(None) || !defined(B0) || B0 != 0 || B9600 == 0
#error "qcmdpc changed a macro of the application"
#endif

template <class Kem>
bool exchange_key() {
  auto keys = Kem::generate_batch(1);
  const auto public_key = Kem::PublicKey::from_bytes(Kem::generate().public_key.to_bytes());
  const auto encapsulations = Kem::encapsulate_batch({&public_key, 1});
  auto secret_key = Kem::SecretKey::from_bytes(keys[0].secret_key.to_bytes());
  return Kem::decapsulate(std::move(secret_key), Kem::encapsulate(public_key).ciphertext) ==
         encapsulations[0].secret;
}

/// Instantiates the templates, so that their warnings show.
bool use_library() {  // NOLINT(misc-use-internal-linkage)
  using namespace qcmdpc;
  using testing::Small;
  bool result = true;
  testing::for_each(testing::subjects::AllKems{},
                    [&]<class Kem>() { result &= exchange_key<Kem>(); });
  testing::for_each(testing::subjects::Inverters{}, [&]<class Algorithm>() {
    result &= invert<Algorithm>(random_poly<Small>()).has_value();
  });
  testing::for_each(testing::subjects::Rules{},
                    [&]<class R>() { result &= exchange_key<QcBits<Small, R>>(); });
  const auto keys = X25519::generate();
  const auto pem = StoredKey::of<X25519>(keys.public_key).to_pem();
  const auto sealed = seal<X25519>(StoredKey::from_pem(text_of(pem)).public_key<X25519>(), pem);
  const auto tally =
      analysis::simulate({.code = code_of<Small>}, rule_for<rules::Bgf, Small>(), {0, 1});
  return result && open<X25519>(keys.secret_key, sealed).empty() && tally.failures == 0 &&
         parallelized_hash(sealed)[0] == 0;
}
