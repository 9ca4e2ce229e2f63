# Each block of cases.cpp must give exactly one error, which contains the text after its name.
# Compiler flags for the block may follow that text, after " | ".
add_library(compile_fail_headers OBJECT EXCLUDE_FROM_ALL cases.cpp)
target_link_libraries(compile_fail_headers PRIVATE qcmdpc_header_only_program)
set(compile_command ${CMAKE_CXX_COMPILER} -std=c++20)
set(include_flags "-I$<JOIN:$<TARGET_PROPERTY:compile_fail_headers,INCLUDE_DIRECTORIES>,;-I>")

# The cases without flags of their own share a precompiled header, which is built when they run.
set(header ${CMAKE_CURRENT_BINARY_DIR}/library.hpp)
file(CONFIGURE OUTPUT ${header} CONTENT "#include <qcmdpc/qcmdpc.hpp>\n")
set(setup_test "precompiles the header of the compile-fail cases")
add_test(NAME ${setup_test}
         COMMAND ${compile_command} -DQCMDPC_PRECOMPILED "${include_flags}" -x c++-header ${header}
                 -o ${header}.gch
         COMMAND_EXPAND_LISTS)
set_tests_properties(${setup_test} PROPERTIES LABELS compiles FIXTURES_SETUP precompiled_header)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.cpp)
file(STRINGS cases.cpp cases REGEX "^#(el)?if defined\\(")
foreach(case IN LISTS cases)
  string(REGEX MATCH "defined\\(([A-Z0-9_]*)\\) +// ([^|]*[^| ])( \\| (.*))?" _ "${case}")
  set(name ${CMAKE_MATCH_1})
  set(expected_error "${CMAKE_MATCH_2}")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_MATCH_4}")
  # Only the cases with x86 flags test dispatch. The others parse no Highway header.
  if(flags MATCHES "^-m")
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
      continue()
    endif()
    list(APPEND flags -DQCMDPC_STATIC_DISPATCH)
  elseif(flags)
    list(APPEND flags -DQCMDPC_PRECOMPILED)
  else()
    set(flags -DQCMDPC_PRECOMPILED -include ${header})
  endif()
  add_test(NAME "fails to compile ${name}"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/expect-error "${expected_error}" ${compile_command}
                   -fsyntax-only ${flags} -D${name} ${CMAKE_CURRENT_SOURCE_DIR}/cases.cpp
                   "${include_flags}"
           COMMAND_EXPAND_LISTS)
  set_tests_properties("fails to compile ${name}"
                       PROPERTIES LABELS compiles FIXTURES_REQUIRED precompiled_header)
endforeach()
