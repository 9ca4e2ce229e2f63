#!/usr/bin/env bash
# Sourced, after support/common.sh, by the scripts that run AArch64 programs under qemu_plugin.cpp.
# shellcheck disable=SC2034,SC2154  # The callers use these variables, and support/common.sh sets the others.
"$root/tools/install-packages" qemu-user g++-aarch64-linux-gnu
sysroot=$("$root/tools/support/install-sysroot" arm64)/usr

# CXX names a Clang or a cross compiler. Any other compiler stands for Debian's cross GCC.
case ${CXX:-g++} in
*aarch64*) cross_compiler=("$CXX") ;;
*clang*) cross_compiler=("$CXX" --target=aarch64-linux-gnu) ;;
*) cross_compiler=(aarch64-linux-gnu-g++) ;;
esac
cross_flags=(-isystem "$sysroot/include" -isystem "$sysroot/include/botan-2")
# In a static program, every instruction has a fixed address and a symbol, Botan's and libc's too.
cross_libraries=(-static '-Wl,--gc-sections' "-L$sysroot/lib/aarch64-linux-gnu" -l:libbotan-2.a -pthread)

# Has SHA3 and DIT. With SVE, libc would use accesses that QEMU does not report to plugins.
newest_cpu=max,sve=off,sme=off,pauth=off

# build_qemu_plugin: writes qemu_plugin.so to the current directory.
build_qemu_plugin() {
  g++ -std=c++23 -O2 -Wall -Wextra -shared -fPIC "$root/tools/aarch64/qemu_plugin.cpp" -o qemu_plugin.so
}

# get_symbol_address PROGRAM SYMBOL
get_symbol_address() {
  aarch64-linux-gnu-nm "$1" | awk -v symbol="$2" '$3 == symbol { print $1; found = 1 } END { exit !found }'
}
