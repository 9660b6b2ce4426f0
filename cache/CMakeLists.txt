pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET GLOBAL jemalloc)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp layout/*.cpp layout/ladder/*.cpp memory/*.cpp policy/*.cpp)
dnscachesim_layer(cache ${sources})
target_include_directories(dnscachesim_cache SYSTEM PUBLIC $<BUILD_INTERFACE:${XXHASH_INCLUDE_DIR}>)
target_link_libraries(dnscachesim_cache PUBLIC dnscachesim_wire PRIVATE PkgConfig::jemalloc)
