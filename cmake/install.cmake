include(CMakePackageConfigHelpers)

# Installs NAME.pc in the subdirectory pkgconfig of PARENT_DIRECTORY, which is DATADIR or LIBDIR.
function(qcmdpc_install_pkgconfig_file name parent_directory)
  file(RELATIVE_PATH relative_include_directory ${CMAKE_INSTALL_FULL_${parent_directory}}/pkgconfig
       ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN qcmdpc_link_options " " link_flags)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc
          DESTINATION ${CMAKE_INSTALL_${parent_directory}}/pkgconfig)
endfunction()

# The header-only package. It is independent of the architecture, and installs without a build.
set(package_directory ${CMAKE_INSTALL_DATADIR}/cmake/qcmdpc)
install(DIRECTORY include/qcmdpc TYPE INCLUDE)
install(TARGETS qcmdpc EXPORT qcmdpc-targets)
install(EXPORT qcmdpc-targets NAMESPACE qcmdpc:: DESTINATION ${package_directory})
configure_package_config_file(cmake/qcmdpc-config.cmake.in qcmdpc-config.cmake
                              INSTALL_DESTINATION ${package_directory} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(qcmdpc-config-version.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/qcmdpc-config.cmake
              ${PROJECT_BINARY_DIR}/qcmdpc-config-version.cmake DESTINATION ${package_directory})
qcmdpc_install_pkgconfig_file(qcmdpc DATADIR)
install(FILES LICENSE TYPE DOC)

# The precompiled library adds files to the library directory only. qcmdpc-config.cmake loads them.
if(qcmdpc_installs_precompiled)
  set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/qcmdpc-precompiled)
  install(TARGETS qcmdpc_precompiled EXPORT qcmdpc-precompiled-targets)
  install(EXPORT qcmdpc-precompiled-targets NAMESPACE qcmdpc:: DESTINATION ${package_directory})
  write_basic_package_version_file(qcmdpc-precompiled-config-version.cmake
                                   COMPATIBILITY ExactVersion)
  install(FILES cmake/qcmdpc-precompiled-config.cmake
                ${PROJECT_BINARY_DIR}/qcmdpc-precompiled-config-version.cmake
          DESTINATION ${package_directory})
  qcmdpc_install_pkgconfig_file(qcmdpc-precompiled LIBDIR)
endif()
