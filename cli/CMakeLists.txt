find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
dnscachesim_layer(cli ${sources})
target_link_libraries(
  dnscachesim_cli
  PUBLIC dnscachesim_studies CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::utf8proc PkgConfig::yaml)
target_compile_definitions(
  dnscachesim_cli
  PUBLIC JSON_USE_IMPLICIT_CONVERSIONS=0
  PRIVATE DNSCACHESIM_VERSION="${PROJECT_VERSION}")
# Options and reports are handled once a run, so this layer is compiled for a quick build.
target_compile_options(dnscachesim_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(dnscachesim main.cpp)
target_link_libraries(dnscachesim PRIVATE dnscachesim_cli)
set_target_properties(dnscachesim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(packaging.cmake)
