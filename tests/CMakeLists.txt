find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)
include(Catch)
set(CMAKE_CXX_STANDARD 20)  # The minimum standard that the headers require.

if(NOT TARGET liboqs)
  add_test(NAME "exchange with liboqs"
           COMMAND ${CMAKE_COMMAND} -E echo "Skipped: run tools/install-liboqs first")
  set_tests_properties("exchange with liboqs" PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()

# Adds the Catch2 program NAME, which links LIBRARY. The remaining arguments are its sources.
function(qcmdpc_add_test_program name library)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .)
  target_compile_definitions(${name} PRIVATE QCMDPC_TEST_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${library} Catch2::Catch2WithMain Threads::Threads)
  # A unity build parses the headers and instantiates each template once.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# The header-only mode: dispatch, which only this mode exposes, the arithmetic models and seeded
# exchanges on each target, and the official vectors. tools/check-portable runs the models and
# exchanges in the precompiled mode too.
set(header_only_sources portable/cross_target_test.cpp portable/dispatch_test.cpp
                        simd/target_test.cpp)
qcmdpc_add_test_program(qcmdpc_header_only_tests qcmdpc_header_only_program ${header_only_sources}
                        kem/bike_test.cpp kem/hqc_test.cpp support/allocations_test.cpp)
catch_discover_tests(qcmdpc_header_only_tests TEST_PREFIX header-only/
                     TEST_SPEC "[simd],[cross-target],*official*"
                     PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")

# Every other *_test.cpp is part of one program, in two translation units that compile in parallel.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(REMOVE_ITEM sources ${header_only_sources})
qcmdpc_add_test_program(qcmdpc_tests qcmdpc_program ${sources})
target_link_libraries(qcmdpc_tests PRIVATE $<TARGET_NAME_IF_EXISTS:liboqs>)
set_target_properties(qcmdpc_tests PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP components)
list(FILTER sources INCLUDE REGEX "^(kem|hybrid|encryption|robust)/")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP schemes)
catch_discover_tests(qcmdpc_tests PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")

add_subdirectory(process)

# Tests that run the compiler have the label "compiles".
add_subdirectory(compile_fail)
set(strict_warnings ${qcmdpc_warnings} -Wsign-conversion -Wswitch-enum -Wold-style-cast -Wcast-qual
    -Wextra-semi -Wnon-virtual-dtor -Woverloaded-virtual -Wdouble-promotion -Wformat=2 -Wundef
    -Wimplicit-fallthrough -Wzero-as-null-pointer-constant)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND strict_warnings -Wuseless-cast -Wduplicated-cond -Wlogical-op)
endif()
add_test(NAME "compiles after system headers and macros, under strict warnings"
         COMMAND ${CMAKE_CXX_COMPILER} -std=gnu++20 -fsyntax-only -Werror "${strict_warnings}"
                 -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR}
                 "-isystem$<JOIN:${qcmdpc_botan_INCLUDE_DIRS},;-isystem>"
                 ${CMAKE_CURRENT_SOURCE_DIR}/portable/system_headers.cpp
         COMMAND_EXPAND_LISTS)
set_tests_properties("compiles after system headers and macros, under strict warnings"
                     PROPERTIES LABELS compiles COST 60)

# The package test reuses this build's library objects, unless flags such as -fsanitize or -flto
# make them unusable in a program with default flags.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(library_objects)
if(qcmdpc_program_mode STREQUAL precompiled AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION
   AND NOT " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES " -[^DOWg]")
  set(library_objects $<TARGET_OBJECTS:qcmdpc_precompiled>)
endif()
add_test(NAME "external projects use the package"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${CMAKE_CXX_COMPILER} "${library_objects}"
         COMMAND_EXPAND_LISTS)
set_tests_properties("external projects use the package" PROPERTIES LABELS compiles COST 100)
