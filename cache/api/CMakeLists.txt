# The installed library: `find_package(dnscachesim)`, then link `dnscachesim::cache`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dnscachesim)
set(version_file ${CMAKE_CURRENT_BINARY_DIR}/dnscachesim-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)

set_target_properties(dnscachesim_cache PROPERTIES EXPORT_NAME cache)
set_target_properties(dnscachesim_wire PROPERTIES EXPORT_NAME internal_wire)
set_target_properties(dnscachesim_base PROPERTIES EXPORT_NAME internal_base)
target_compile_features(dnscachesim_cache PUBLIC cxx_std_20)

install(
  TARGETS dnscachesim_cache dnscachesim_wire dnscachesim_base
  EXPORT dnscachesim-targets
  ARCHIVE COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY dnscachesim TYPE INCLUDE COMPONENT library)
install(
  EXPORT dnscachesim-targets
  NAMESPACE dnscachesim::
  DESTINATION ${package_folder}
  COMPONENT library)
install(FILES dnscachesim-config.cmake ${version_file} DESTINATION ${package_folder} COMPONENT library)
