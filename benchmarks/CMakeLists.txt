find_package(benchmark REQUIRED)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
add_library(qcmdpc_benchmark INTERFACE)
target_include_directories(qcmdpc_benchmark INTERFACE . ../tests)
target_link_libraries(qcmdpc_benchmark INTERFACE qcmdpc_program)
set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
set(options "$<FILTER:$<TARGET_PROPERTY:qcmdpc_program,INTERFACE_COMPILE_OPTIONS>,EXCLUDE,^-W>")
string(STRIP "${flags}" flags)
target_compile_definitions(qcmdpc_benchmark INTERFACE
  "QCMDPC_BUILD=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${flags}${options}, ${qcmdpc_program_mode}\"")

# Every *_benchmark.cpp is part of one program.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_benchmark.cpp)
add_executable(qcmdpc_benchmarks support/main.cpp ${sources})
target_link_libraries(qcmdpc_benchmarks PRIVATE qcmdpc_benchmark benchmark::benchmark
                                                $<TARGET_NAME_IF_EXISTS:liboqs>)
# A unity build parses the headers and instantiates each template once.
set_target_properties(qcmdpc_benchmarks PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(QCMDPC_BUILD_TESTS)
  add_test(NAME "every benchmark runs" COMMAND qcmdpc_benchmarks --once)
endif()

if(TARGET liboqs)
  add_executable(compare_liboqs compare_liboqs.cpp)
  target_link_libraries(compare_liboqs PRIVATE qcmdpc_benchmark liboqs)
  target_link_options(compare_liboqs PRIVATE LINKER:--wrap=OQS_CPU_has_extension)
endif()

# compare_hqc links the peers that are installed. pkg-config also searches CMAKE_PREFIX_PATH.
add_executable(compare_hqc kem/compare_hqc.cpp)
target_link_libraries(compare_hqc PRIVATE qcmdpc_benchmark)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PEER_WOLFSSL QUIET IMPORTED_TARGET wolfssl>=5.9.6)
  pkg_check_modules(PEER_LIBOQS QUIET IMPORTED_TARGET liboqs>=0.16)
endif()
# Static libraries need their private dependencies too.
if(PEER_WOLFSSL_FOUND)
  target_link_libraries(compare_hqc PRIVATE PkgConfig::PEER_WOLFSSL ${PEER_WOLFSSL_STATIC_LDFLAGS})
  target_compile_definitions(compare_hqc PRIVATE QCMDPC_HAVE_WOLFSSL)
endif()
if(PEER_LIBOQS_FOUND)
  target_link_libraries(compare_hqc PRIVATE PkgConfig::PEER_LIBOQS ${PEER_LIBOQS_STATIC_LDFLAGS})
  target_compile_definitions(compare_hqc PRIVATE QCMDPC_HAVE_LIBOQS)
elseif(TARGET liboqs)
  # The version of tools/install-liboqs has no HQC, but the adapter is compiled against it.
  target_link_libraries(compare_hqc PRIVATE liboqs)
endif()

# These instantiate many rings, so they are built only on request.
add_executable(sweep EXCLUDE_FROM_ALL sweep.cpp)
target_link_libraries(sweep PRIVATE qcmdpc_benchmark)

function(qcmdpc_add_optional_benchmark name source)
  add_executable(${name} EXCLUDE_FROM_ALL support/main.cpp ${source})
  target_link_libraries(${name} PRIVATE qcmdpc_benchmark benchmark::benchmark)
endfunction()
qcmdpc_add_optional_benchmark(ledacrypt_inverters inversion/ledacrypt.cpp)

# The programs of tools/study.
set(QCMDPC_STUDY_KEMS BikeL1 CACHE STRING "The types that study_kems times, as a C++ list")
qcmdpc_add_optional_benchmark(study_kems study/kems.cpp)
set_property(SOURCE study/kems.cpp PROPERTY COMPILE_DEFINITIONS "KEMS=${QCMDPC_STUDY_KEMS}")
qcmdpc_add_optional_benchmark(study_composites study/composites.cpp)
qcmdpc_add_optional_benchmark(study_references study/references.cpp)
