# A project that uses qcmdpc only through its public package. ./run builds it outside the checkout.
# LIBRARY is the target to link. QCMDPC_URL or QCMDPC_SOURCE makes qcmdpc a subproject.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(QCMDPC_URL)
  include(FetchContent)
  FetchContent_Declare(qcmdpc GIT_REPOSITORY ${QCMDPC_URL} GIT_TAG main)
  FetchContent_MakeAvailable(qcmdpc)
elseif(QCMDPC_SOURCE)
  add_subdirectory(${QCMDPC_SOURCE} qcmdpc)
else()
  find_package(qcmdpc 0.1 REQUIRED ${COMPONENTS})
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE ${LIBRARY})
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
