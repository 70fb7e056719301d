set(CPACK_GENERATOR "TGZ;DEB" CACHE STRING "The packages that `cpack` makes")
set(CPACK_PACKAGE_CONTACT "benched maintainers" CACHE STRING "The .deb's Maintainer field")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME benched-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FinishPackage.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, curl, python3-sphinx, rclone, valgrind")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "benched keeps every run with its commit, measures a change against its base in\n"
  "pairs, finds the commit behind a regression, and writes static HTML reports.")
string(JOIN "" CPACK_DEBIAN_PACKAGE_DESCRIPTION ${CPACK_DEBIAN_PACKAGE_DESCRIPTION})

if(CMAKE_CROSSCOMPILING)
  # FinishPackage.cmake and dpkg-shlibdeps must look for the libraries of the other architecture.
  set(CPACK_BENCHED_ROOT ${CMAKE_SYSROOT})
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
endif()

include(CPack)
