# A project that builds Highway itself, before or after it adds qcmdpc. It is only configured, and
# ../run reads its commands.
cmake_minimum_required(VERSION 4.4)
project(own_highway LANGUAGES CXX)
file(TOUCH ${PROJECT_BINARY_DIR}/empty.cpp)

if(ORDER STREQUAL after)
  add_subdirectory(${QCMDPC_SOURCE} qcmdpc)
endif()
add_library(hwy STATIC ${PROJECT_BINARY_DIR}/empty.cpp)  # The name of the target in Highway's build.
set_target_properties(hwy PROPERTIES OUTPUT_NAME parent_highway)
target_compile_definitions(hwy INTERFACE PARENT_HIGHWAY)
if(ORDER STREQUAL before)
  add_subdirectory(${QCMDPC_SOURCE} qcmdpc)
elseif(ORDER STREQUAL installed)
  find_package(qcmdpc REQUIRED)
endif()

add_executable(application ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(application PRIVATE qcmdpc::qcmdpc)
