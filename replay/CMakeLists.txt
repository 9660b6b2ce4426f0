pkg_check_modules(replay_libraries REQUIRED IMPORTED_TARGET libpsl libsodium)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dnscachesim_layer(replay ${sources})
target_link_libraries(
  dnscachesim_replay
  PUBLIC dnscachesim_cache dnscachesim_formats
  PRIVATE PkgConfig::replay_libraries fmt::fmt Threads::Threads)
