set(CMAKE_CXX_STANDARD 20)  # The minimum standard that the headers require.
# Every source here is one program, and one test when the tests are built.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE qcmdpc_program)
  if(QCMDPC_BUILD_TESTS)
    add_test(NAME "example ${name}" COMMAND example_${name})
  endif()
endforeach()
