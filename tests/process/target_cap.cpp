// Loads the shared library in argv[1], and checks that it sees this program's `cap_target`.

#include <dlfcn.h>

#include <qcmdpc/simd/target.hpp>

int main(int argc, char** argv) {
  using qcmdpc::Target;
  if (qcmdpc::current_target() == Target::portable) return 77;  // Skipped: no target to cap.
  void* const plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (plugin == nullptr) return 2;
  const auto get_plugin_target = reinterpret_cast<Target (*)()>(dlsym(plugin, "get_plugin_target"));
  if (get_plugin_target() != qcmdpc::current_target()) return 3;
  qcmdpc::cap_target(Target::portable);
  return get_plugin_target() == Target::portable ? 0 : 1;
}
