find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Threads REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)  # Optional: -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON leaves it out.

# Sources that are compiled together share the headers and the kernels, which are most of the work.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# CLI11 is slow to compile, so only this translation unit includes it.
add_library(qcmdpc_command_line OBJECT common/command_line.cpp common/option_binder.cpp
            encryption/options.cpp keys/options.cpp params/options.cpp simulation/options.cpp)
target_link_libraries(qcmdpc_command_line PRIVATE qcmdpc_program CLI11::CLI11)
target_include_directories(qcmdpc_command_line PRIVATE .)
target_compile_definitions(qcmdpc_command_line PRIVATE _FILE_OFFSET_BITS=64)

# What qcmdpc and qcmdpc-mpi both link.
add_library(qcmdpc_common OBJECT decoders.cpp
            common/atomic_file.cpp common/numbers.cpp common/paths.cpp common/process.cpp
            common/signals.cpp common/text.cpp
            params/commands.cpp params/struct_checks.cpp
            simulation/checkpoint.cpp simulation/dfr.cpp simulation/file_lock.cpp simulation/merge.cpp
            simulation/point_parser.cpp simulation/replay.cpp simulation/report.cpp
            simulation/result_file.cpp simulation/results.cpp simulation/settings.cpp)
target_link_libraries(qcmdpc_common PUBLIC qcmdpc_program Threads::Threads
                                           nlohmann_json::nlohmann_json Boost::headers)
target_include_directories(qcmdpc_common PUBLIC .)
target_compile_definitions(qcmdpc_common PUBLIC _FILE_OFFSET_BITS=64)

add_executable(qcmdpc_tool main.cpp common/files.cpp
               encryption/chunk_pipeline.cpp encryption/commands.cpp
               keys/commands.cpp keys/key_files.cpp keys/key_pair_writer.cpp keys/scheme_table.cpp
               keys/schemes.cpp simulation/local_cluster.cpp)
set_target_properties(qcmdpc_tool PROPERTIES OUTPUT_NAME qcmdpc)
include(keys/scheme_table.cmake)
target_include_directories(qcmdpc_tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# This file instantiates std::span about 1000 times, and in C++23 each instantiation brings iterator
# types that are slow to compile.
set_source_files_properties(keys/scheme_table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                             COMPILE_OPTIONS -std=c++20)

# The program calls nothing in libhwy, whose static initializers add 4 ms to every run.
if(LINUX)
  target_link_options(qcmdpc_tool PRIVATE LINKER:--as-needed)
endif()
target_link_libraries(qcmdpc_tool PRIVATE qcmdpc_command_line qcmdpc_common)
set(programs qcmdpc_tool)

# Loading MPI takes longer than encrypting a small file, so it is in a program of its own.
if(MPI_FOUND)
  add_executable(qcmdpc-mpi simulation/mpi/affinity.cpp simulation/mpi/cluster.cpp
                 simulation/mpi/main.cpp)
  target_link_libraries(qcmdpc-mpi PRIVATE qcmdpc_command_line qcmdpc_common MPI::MPI_CXX)
  target_compile_definitions(qcmdpc_tool PRIVATE QCMDPC_HAVE_MPI_PROGRAM)
  add_dependencies(qcmdpc_tool qcmdpc-mpi)
  list(APPEND programs qcmdpc-mpi)
endif()

if(QCMDPC_INSTALL)
  install(TARGETS ${programs})
  install(PROGRAMS ../plot-dfr TYPE BIN RENAME qcmdpc-plot)
endif()

if(QCMDPC_BUILD_TESTS)
  find_package(Python3 3.15 REQUIRED)
  set(environment QCMDPC=$<TARGET_FILE:qcmdpc_tool> CXX=${CMAKE_CXX_COMPILER}
      "INCLUDES=$<JOIN:$<TARGET_PROPERTY:qcmdpc_tool,INCLUDE_DIRECTORIES>,:>")
  if(MPI_FOUND)
    list(APPEND environment MPIEXEC=${MPIEXEC_EXECUTABLE})
  endif()
  find_package(OpenSSL 3 COMPONENTS Crypto)
  if(TARGET liboqs AND OpenSSL_FOUND)
    add_executable(independent_decryptor ${PROJECT_SOURCE_DIR}/tests/tools/independent_decryptor.cpp)
    target_compile_options(independent_decryptor PRIVATE ${qcmdpc_warnings})
    target_link_libraries(independent_decryptor PRIVATE liboqs OpenSSL::Crypto)
    list(APPEND environment DECRYPTOR=$<TARGET_FILE:independent_decryptor>)
  endif()
  file(GLOB test_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/tools/*_test.py)
  foreach(script IN LISTS test_scripts)
    cmake_path(GET script STEM subject)
    string(REGEX REPLACE "_test$" "" subject ${subject})
    add_test(NAME "the qcmdpc program: ${subject}" COMMAND Python3::Interpreter -B ${script})
    set_tests_properties("the qcmdpc program: ${subject}" PROPERTIES ENVIRONMENT "${environment}" COST 50)
  endforeach()
endif()
