# Tests that need a process of their own: its descriptors, its exit, its shared libraries and flags.
add_executable(lifetime lifetime.cpp)
target_link_libraries(lifetime PRIVATE qcmdpc_program)
foreach(scenario closed-descriptors global-destructor global-objects)
  add_test(NAME "process: ${scenario}" COMMAND lifetime ${scenario})
endforeach()

# Adds the tests that depend on how the kernels are linked. Their targets link LIBRARY, and have
# TARGET_PREFIX in their names.
function(qcmdpc_add_linkage_tests library target_prefix test_prefix)
  set(debug_containers ${target_prefix}debug_containers)
  add_executable(${debug_containers} debug_containers.cpp)
  target_link_libraries(${debug_containers} PRIVATE ${library})
  target_compile_definitions(${debug_containers} PRIVATE _GLIBCXX_DEBUG)
  add_test(NAME "${test_prefix}key files with _GLIBCXX_DEBUG" COMMAND ${debug_containers})

  set(plugin ${target_prefix}hidden_plugin)
  set(loader ${target_prefix}target_cap)
  add_library(${plugin} MODULE hidden_plugin.cpp)
  add_executable(${loader} target_cap.cpp)
  foreach(target ${plugin} ${loader})
    target_link_libraries(${target} PRIVATE ${library} ${CMAKE_DL_LIBS})
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  endforeach()
  set(test_name "${test_prefix}a library with hidden visibility obeys the target cap")
  add_test(NAME ${test_name} COMMAND ${loader} $<TARGET_FILE:${plugin}>)
  set_tests_properties(${test_name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

qcmdpc_add_linkage_tests(qcmdpc_program "" "process: ")
qcmdpc_add_linkage_tests(qcmdpc_header_only_program header_only_ "process: header-only: ")
target_compile_definitions(header_only_debug_containers PRIVATE QCMDPC_STATIC_DISPATCH
                                                                HWY_COMPILE_ONLY_SCALAR)
