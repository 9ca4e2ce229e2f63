# Settings for this project's own programs. None of them reaches users of the library.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

set(qcmdpc_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
target_compile_options(qcmdpc_precompiled PRIVATE ${qcmdpc_warnings})

# The optimisation of each mode's programs, unless the build type or CMAKE_CXX_FLAGS selects one.
set(QCMDPC_PROGRAM_OPTIMIZATION -O2 CACHE STRING
    "The -O option of this project's programs that link the precompiled library")
set(header_only_optimization)
set(precompiled_optimization)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  set(header_only_optimization -O2)
  set(precompiled_optimization ${QCMDPC_PROGRAM_OPTIMIZATION})
endif()

# The tests of the header-only mode link this target.
add_library(qcmdpc_header_only_program INTERFACE)
target_link_libraries(qcmdpc_header_only_program INTERFACE qcmdpc::qcmdpc)
target_compile_options(qcmdpc_header_only_program
                       INTERFACE ${qcmdpc_warnings} ${header_only_optimization})

# All other programs link this one. The precompiled library ignores QCMDPC_STATIC_DISPATCH, so flags
# that define that macro select the header-only mode too.
option(QCMDPC_HEADER_ONLY_PROGRAMS "Build this project's programs without the precompiled library" OFF)
set(qcmdpc_program_mode precompiled)
if(QCMDPC_HEADER_ONLY_PROGRAMS OR CMAKE_CXX_FLAGS MATCHES "QCMDPC_STATIC_DISPATCH")
  set(qcmdpc_program_mode header-only)
endif()
add_library(qcmdpc_program INTERFACE)
if(qcmdpc_program_mode STREQUAL precompiled)
  target_link_libraries(qcmdpc_program INTERFACE qcmdpc::precompiled)
  target_compile_options(qcmdpc_program INTERFACE ${qcmdpc_warnings} ${precompiled_optimization})
else()
  target_link_libraries(qcmdpc_program INTERFACE qcmdpc_header_only_program)
endif()

# An installed program finds the shared library relative to its own path.
if(BUILD_SHARED_LIBS AND LINUX AND NOT DEFINED CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH relative_library_directory ${CMAKE_INSTALL_FULL_BINDIR}
       ${CMAKE_INSTALL_FULL_LIBDIR})
  set(CMAKE_INSTALL_RPATH $ORIGIN/${relative_library_directory})
endif()

# liboqs, from the prefix of tools/install-liboqs unless CMAKE_PREFIX_PATH names another.
if(NOT CMAKE_CROSSCOMPILING)
  set(liboqs_hints $ENV{XDG_CACHE_HOME}/qcmdpc-peer/liboqs $ENV{HOME}/.cache/qcmdpc-peer/liboqs)
  find_path(LIBOQS_INCLUDE_DIR oqs/oqs.h HINTS ${liboqs_hints} PATH_SUFFIXES include)
  find_library(LIBOQS_LIBRARY liboqs.a HINTS ${liboqs_hints} PATH_SUFFIXES lib)
endif()
if(LIBOQS_INCLUDE_DIR AND LIBOQS_LIBRARY)
  add_library(liboqs STATIC IMPORTED)
  set_target_properties(liboqs PROPERTIES IMPORTED_LOCATION ${LIBOQS_LIBRARY}
                                          INTERFACE_INCLUDE_DIRECTORIES ${LIBOQS_INCLUDE_DIR}
                                          INTERFACE_COMPILE_DEFINITIONS QCMDPC_HAVE_LIBOQS)
endif()
