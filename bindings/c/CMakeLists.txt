# qcmdpc::precompiled: every kernel for all run-time targets, the calls of Botan and the main named
# KEMs, compiled once. BUILD_SHARED_LIBS selects a static or a shared library.
add_library(qcmdpc_precompiled kernels.cpp schemes.cpp backend.cpp)
add_library(qcmdpc::precompiled ALIAS qcmdpc_precompiled)
qcmdpc_add_usage_requirements(qcmdpc_precompiled PUBLIC)
target_compile_definitions(qcmdpc_precompiled PUBLIC QCMDPC_PRECOMPILED)

# The last -O option takes effect, and this one follows CMAKE_CXX_FLAGS and the build type's flags.
target_compile_options(qcmdpc_precompiled PRIVATE -O2)

# Botan needs exceptions, also if a parent project disables them.
set_source_files_properties(schemes.cpp backend.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)

# The kernels use only Highway's headers, so neither this library nor its users link libhwy.
target_link_libraries(qcmdpc_precompiled
                      PRIVATE $<BUILD_LOCAL_INTERFACE:$<COMPILE_ONLY:${qcmdpc_highway_target}>>)

# The kernel contract may change in any minor release, so the soname includes the minor version.
set_target_properties(qcmdpc_precompiled PROPERTIES
  OUTPUT_NAME qcmdpc
  EXPORT_NAME precompiled
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  CXX_SCAN_FOR_MODULES OFF)

# Unless it is installed, the library is built only for a target that links it.
if(NOT qcmdpc_installs_precompiled)
  set_target_properties(qcmdpc_precompiled PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
