#!/usr/bin/env bash
# Sourced by the scripts that run the compiler without CMake. They read:
#   CXX, CXXFLAGS      the compiler, and its flags in addition to -std=c++20
#   QCMDPC_MODE        header-only or precompiled. The default is the script's `default_mode`, or
#                      header-only if it sets none or CXXFLAGS defines QCMDPC_STATIC_DISPATCH
#   QCMDPC_SUBJECTS    a header that replaces the lists of tests/support/subjects.hpp
#   PKG_CONFIG_PATH    the directories that are searched first for Highway and Botan
# shellcheck disable=SC2034  # The callers use these variables.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work_directory=$root/build/$(basename "$0")
mkdir -p "$work_directory"

[[ ${CXXFLAGS:-} != *QCMDPC_STATIC_DISPATCH* ]] || default_mode=header-only
mode=${QCMDPC_MODE:-${default_mode:-header-only}}
if [[ $mode != header-only && $mode != precompiled ]]; then
  echo "$(basename "$0"): QCMDPC_MODE is '$mode', expected header-only or precompiled" >&2
  exit 2
fi

botan_package='botan-2'
pkg-config --exists botan-3 && botan_package='botan-3'
read -ra dependency_flags <<<"$(pkg-config --cflags libhwy $botan_package | sed 's/\(^\| \)-I/ -isystem /g')"
read -ra libraries <<<"$(pkg-config --libs libhwy $botan_package) -pthread"
libraries+=("-Wl,-rpath,$(pkg-config --variable=libdir libhwy)")
read -ra user_flags <<<"${CXXFLAGS:-}"
project_flags=(-std=c++20 -Wfatal-errors "-I$root/include" "-I$root/tests"
  "-DQCMDPC_TEST_DIRECTORY=\"$root/tests\"" "${user_flags[@]}")
if [[ -n ${QCMDPC_SUBJECTS:-} ]]; then
  project_flags+=("-DQCMDPC_SUBJECTS=\"$(realpath "$QCMDPC_SUBJECTS")\"")
fi
flags=("${project_flags[@]}" "${dependency_flags[@]}")

# What the mode adds to the command that compiles a program, and, after `build_library`, to the one
# that links it.
mode_flags=()
library_objects=()
library_units=(kernels backend schemes) # In bindings/c. A script may list only those that it calls.
[[ $mode != precompiled ]] || mode_flags=(-DQCMDPC_PRECOMPILED)

print_step() { printf '\n== %s\n' "$*"; }

# compile_library_unit UNIT s|o COMPILER [FLAG...]: compiles bindings/c/UNIT.cpp as CMake does, to
# assembly or to an object file, and prints the output's path. The output is cached in build/kernels
# by compiler, code generation flags and preprocessed source, so concurrent checks compile it once.
compile_library_unit() (
  set -e # A command substitution does not inherit this option.
  local unit=$1 command=() key_arguments=() argument key output_file
  shift
  for argument in "${@:2}"; do
    [[ $argument == -O* ]] || command+=("$argument")
    [[ $argument =~ ^-(O|W[^,]*$) ]] || key_arguments+=("$argument")
  done
  local source=$root/bindings/c/$unit.cpp
  command+=(-std=c++20 -O2 -fPIC -fvisibility=hidden -DQCMDPC_PRECOMPILED "-I$root/include")
  key=$({ echo "${key_arguments[@]}" && "$2" --version && "${command[@]}" -E "$source"; } | sha256sum)
  output_file=$root/build/kernels/${key:0:20}.$1
  mkdir -p "$root/build/kernels"
  exec {lock_descriptor}>"$output_file.lock"
  flock "$lock_descriptor"
  if [[ ! -f $output_file ]]; then
    if [[ $1 == s ]]; then
      "${command[@]}" -S "$source" -o "$output_file.part"
    elif [[ " ${command[*]:1}" =~ \ -(g|m|-target|flto|fsanitize) ]]; then
      "${command[@]}" -c "$source" -o "$output_file.part"
    else # No flag concerns the assembler, so the assembly of check-constant-time is reused.
      local assembly_file
      assembly_file=$(compile_library_unit "$unit" s "${@:2}")
      "$2" -c "$assembly_file" -o "$output_file.part"
    fi
    mv "$output_file.part" "$output_file"
  fi
  echo "$output_file"
)

# compile_library COMPILER [FLAG...]: in the precompiled mode, sets `library_objects` to the object
# files of `library_units`.
compile_library() {
  [[ $mode == precompiled ]] || return 0
  local unit
  library_objects=()
  for unit in "${library_units[@]}"; do
    library_objects+=("$(compile_library_unit "$unit" o "$@")")
  done
}

# build_library COMPILER [FLAG...]: the same, with the flags for this machine.
build_library() { compile_library "$@" "${user_flags[@]}" "${dependency_flags[@]}"; }

# run_python SCRIPT [ARGUMENT...]: with the modules of tools/support/requirements.txt.
run_python() { "$("$root/tools/support/install-python")/python" "$@"; }

# write_unity_source SOURCE...: writes a file that includes every SOURCE, and prints its path.
write_unity_source() {
  printf '#include "%s"\n' "$@" >"$work_directory/unity.cpp" && echo "$work_directory/unity.cpp"
}

# run_on_avx512 TARGET PROGRAM [ARGUMENT...]: on this processor if it supports TARGET, avx512 or
# avx512_clmul, and otherwise on an emulated one. GUEST_ENVIRONMENT is set for the program.
run_on_avx512() {
  local model=corei7_skylake_x feature=avx512bw
  [[ $1 == avx512 ]] || model=corei7_icelake_u feature=avx512_vbmi2
  if grep -qw $feature /proc/cpuinfo; then
    # shellcheck disable=SC2086  # One word for each assignment.
    env ${GUEST_ENVIRONMENT:-} "${@:2}"
  else
    CPU_MODEL=$model "$root/tools/support/run-avx512" "${@:2}"
  fi
}

# list_named_kems REGEX: prints, as a C++ list, the types of the matching lines of named.txt.
list_named_kems() {
  grep -v '^#' "$root/tools/schemes/named.txt" | cut -d '|' -f 1-4 | sed 's/[ |]*$//' | grep -iE -- "$1" | cut -d '|' -f 3 |
    sed 's/ *$//' | paste -sd ,
}
