cmake_minimum_required(VERSION 4.4)

file(STRINGS include/qcmdpc/core/version.hpp version_lines REGEX "^#define QCMDPC_VERSION_")
list(TRANSFORM version_lines REPLACE ".* " "")
list(JOIN version_lines "." version)
project(qcmdpc VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Post-quantum cryptography on quasi-cyclic codes")

option(QCMDPC_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(QCMDPC_BUILD_TESTS "Build the tests (needs Catch2)" OFF)
option(QCMDPC_BUILD_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(QCMDPC_BUILD_TOOLS "Build the qcmdpc program (needs CLI11, nlohmann/json and Boost)" OFF)
option(QCMDPC_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(QCMDPC_INSTALL_PRECOMPILED "Build and install the precompiled library too" OFF)

# The qcmdpc program links the precompiled library, so the two are installed together.
set(qcmdpc_installs_precompiled FALSE)
if(QCMDPC_INSTALL AND (QCMDPC_INSTALL_PRECOMPILED OR QCMDPC_BUILD_TOOLS))
  set(qcmdpc_installs_precompiled TRUE)
endif()

include(GNUInstallDirs)
set(qcmdpc_requires_highway TRUE)
include(cmake/dependencies.cmake)
if(qcmdpc_missing_dependencies)
  message(FATAL_ERROR "qcmdpc needs ${qcmdpc_missing_dependencies}")
endif()

# Generator expressions are evaluated after configuration, so a parent project may also add its own
# Highway after this directory.
set(qcmdpc_highway_target $<IF:$<TARGET_EXISTS:hwy>,hwy,hwy::hwy>)
set(botan_fallback $<IF:$<TARGET_EXISTS:Botan::Botan-static>,Botan::Botan-static,PkgConfig::qcmdpc_botan>)
set(qcmdpc_botan_target $<IF:$<TARGET_EXISTS:Botan::Botan>,Botan::Botan,${botan_fallback}>)

# A program shares the variables of `qcmdpc::process` with the libraries that it loads by `dlopen`.
set(qcmdpc_link_options)
if(LINUX)
  set(qcmdpc_link_options -Wl,--export-dynamic-symbol=_ZN6qcmdpc7process10target_capE
      -Wl,--export-dynamic-symbol=_ZN6qcmdpc7process17disabled_featuresE
                          -Wl,--export-dynamic-symbol=_ZN6qcmdpc7process20stack_low_water_markE)
endif()

# Adds what both modes require to TARGET. SCOPE is PUBLIC if it compiles the headers, else INTERFACE.
function(qcmdpc_add_usage_requirements target scope)
  target_compile_features(${target} ${scope} cxx_std_20)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} ${scope} ${qcmdpc_botan_target})
  target_link_options(${target} INTERFACE ${qcmdpc_link_options})
endfunction()

add_library(qcmdpc INTERFACE)
add_library(qcmdpc::qcmdpc ALIAS qcmdpc)
target_link_libraries(qcmdpc INTERFACE ${qcmdpc_highway_target})
qcmdpc_add_usage_requirements(qcmdpc INTERFACE)

add_subdirectory(bindings/c)

if(QCMDPC_INSTALL)
  include(cmake/install.cmake)
endif()

if(QCMDPC_BUILD_EXAMPLES OR QCMDPC_BUILD_TESTS OR QCMDPC_BUILD_BENCHMARKS OR QCMDPC_BUILD_TOOLS)
  include(cmake/programs.cmake)
endif()
if(QCMDPC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(QCMDPC_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(QCMDPC_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(QCMDPC_BUILD_TOOLS)
  add_subdirectory(tools/qcmdpc)
endif()
