# Finds the dependencies of the headers, for this project and for the installed package. Lists the
# absent ones in `qcmdpc_missing_dependencies`; the including file decides whether that is an error.
# Highway is listed only if `qcmdpc_requires_highway` is true.
#
# A parent project's own Highway or Botan target is preferred, or a program would link two versions.
set(qcmdpc_missing_dependencies)
if(NOT TARGET hwy AND NOT TARGET hwy::hwy)
  find_package(hwy 1.0.3 QUIET)
  if(NOT hwy_FOUND AND qcmdpc_requires_highway)
    list(APPEND qcmdpc_missing_dependencies "Highway 1.0.3 or later (Debian: libhwy-dev)")
  endif()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_search_module(qcmdpc_botan QUIET IMPORTED_TARGET botan-3 botan-2>=2.19)
endif()
if(NOT TARGET Botan::Botan AND NOT TARGET Botan::Botan-static
   AND NOT TARGET PkgConfig::qcmdpc_botan)
  list(APPEND qcmdpc_missing_dependencies
       "Botan 2.19 or later, through pkg-config (Debian: libbotan-2-dev pkgconf)")
endif()
list(JOIN qcmdpc_missing_dependencies ", and " qcmdpc_missing_dependencies)

if(NOT qcmdpc_missing_dependencies AND NOT CMAKE_PROJECT_NAME STREQUAL qcmdpc
   AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O"
   AND NOT qcmdpc_FIND_REQUIRED_precompiled)
  message(NOTICE "qcmdpc: CMAKE_BUILD_TYPE is not set, and unoptimised, qcmdpc::qcmdpc is over 100 "
                 "times slower. Configure with -DCMAKE_BUILD_TYPE=Release, or link "
                 "qcmdpc::precompiled, whose kernels are optimised in every build type.")
endif()
