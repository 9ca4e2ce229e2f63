// Calls tests/portable/unit.cpp, which has a dispatched Highway kernel of its own beside qcmdpc.

#include <cstdint>

std::uint64_t compute_fingerprint();

int main() { return compute_fingerprint() != 0 ? 0 : 1; }
