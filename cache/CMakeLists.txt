pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET GLOBAL jemalloc)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cache/(base|wire)/[^/]+$")
dnscachesim_layer(cache ${sources})
target_include_directories(dnscachesim_cache SYSTEM PUBLIC $<BUILD_INTERFACE:${XXHASH_INCLUDE_DIR}>)
target_link_libraries(
  dnscachesim_cache
  PUBLIC dnscachesim_wire
  PRIVATE $<BUILD_INTERFACE:PkgConfig::jemalloc> $<INSTALL_INTERFACE:dnscachesim::internal_jemalloc>)

add_subdirectory(api)
