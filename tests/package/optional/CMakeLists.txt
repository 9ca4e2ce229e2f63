# A project for which qcmdpc is optional, configured while the dependency EXPECTED is hidden.
cmake_minimum_required(VERSION 4.4)
project(optional LANGUAGES CXX)

find_package(qcmdpc QUIET COMPONENTS ${COMPONENTS})
if(qcmdpc_FOUND OR TARGET qcmdpc::qcmdpc OR NOT qcmdpc_NOT_FOUND_MESSAGE MATCHES "needs ${EXPECTED}")
  message(FATAL_ERROR "qcmdpc_FOUND = ${qcmdpc_FOUND}: ${qcmdpc_NOT_FOUND_MESSAGE}")
endif()
