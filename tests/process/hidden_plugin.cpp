// A shared library that is built with -fvisibility=hidden, for target_cap.cpp.

#include <qcmdpc/simd/target.hpp>

extern "C" [[gnu::visibility("default")]] qcmdpc::Target get_plugin_target() {
  return qcmdpc::current_target();
}
