#pragma once

#include <fstream>
#include <string>

namespace bench {

/// The processor's name, family and model, as Linux reports them.
inline std::string get_processor_name() {
  std::ifstream info("/proc/cpuinfo");
  std::string description;
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::string value = line.substr(line.find(':') + 1);
    if (line.starts_with("model name")) description.insert(0, value.substr(1));
    if (line.starts_with("cpu family")) description += ", family" + value;
    if (line.starts_with("model\t")) description += ", model" + value;
  }
  return description;
}

/// The compiler and its flags.
inline constexpr const char* build_description = QCMDPC_BUILD;

}  // namespace bench
