# Loaded by qcmdpc-config.cmake, which finds the dependencies first. Use find_package(qcmdpc).
include(${CMAKE_CURRENT_LIST_DIR}/qcmdpc-precompiled-targets.cmake)
