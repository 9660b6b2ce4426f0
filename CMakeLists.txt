cmake_minimum_required(VERSION 3.22)
project(
  dnscachesim
  VERSION 1.0.0
  DESCRIPTION "Replay DNS traffic through a real cache to size it and compare memory layouts"
  LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(DNSCACHESIM_TESTS "Build the tests" ON)
option(DNSCACHESIM_WERROR "Treat warnings as errors" OFF)
option(DNSCACHESIM_PRECOMPILE "Precompile library headers, for a quicker build" OFF)
option(DNSCACHESIM_FUZZ "Build the fuzzers (needs Clang)" OFF)
set(DNSCACHESIM_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Fused multiply-adds round differently, and seeded results must be the same on every platform.
add_compile_options(-ffp-contract=off)
if(DNSCACHESIM_WERROR)
  add_compile_options(-Werror)
endif()
if(DNSCACHESIM_SANITIZE)
  add_compile_options(-fsanitize=${DNSCACHESIM_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${DNSCACHESIM_SANITIZE})
endif()
if(DNSCACHESIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

function(dnscachesim_precompile target)
  if(DNSCACHESIM_PRECOMPILE)
    target_precompile_headers(
      ${target} PRIVATE <algorithm> <chrono> <cmath> <functional> <map> <memory> <mutex> <optional>
      <span> <string> <unordered_map> <vector> ${ARGN})
  endif()
endfunction()

# One library per folder. Each sees the headers of its own folder and of the layers that it links,
# and no others, so an include that points the wrong way does not compile.
function(dnscachesim_layer name)
  cmake_parse_arguments(layer "" FOLDER "" ${ARGN})
  if(NOT layer_FOLDER)
    set(layer_FOLDER ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  add_library(dnscachesim_${name} STATIC ${layer_UNPARSED_ARGUMENTS})
  dnscachesim_precompile(dnscachesim_${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${layer_FOLDER})
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${layer_FOLDER} ${view}/${folder} SYMBOLIC)
  target_include_directories(dnscachesim_${name} PUBLIC $<BUILD_INTERFACE:${view}>)
endfunction()

add_subdirectory(cache/base)
add_subdirectory(cache/wire)
add_subdirectory(cache)
add_subdirectory(formats)
add_subdirectory(replay)
add_subdirectory(cli)

# The layers that handle every packet are too slow to test and fuzz without any optimisation.
if(DNSCACHESIM_FUZZ)
  foreach(layer base wire cache formats trace resolver tools studies)
    target_compile_options(dnscachesim_${layer} PRIVATE -O1)
  endforeach()
endif()

if(DNSCACHESIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
