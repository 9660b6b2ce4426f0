cmake_minimum_required(VERSION 3.22)
project(
  dnscachesim
  VERSION 1.1.0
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
option(DNSCACHESIM_UNITY "Compile sources together, for a quicker build" ON)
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

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Most of a build's time goes to library headers, so sources share them: those of a folder, and
# under a sanitizer or clang-tidy all of a target's. Private names must differ within a target.
function(dnscachesim_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${DNSCACHESIM_UNITY})
  if(DNSCACHESIM_SANITIZE)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    # A function that inlines all that it can see must see no more than its own source.
    file(STRINGS ${source} flattens REGEX "gnu::flatten")
    if(NOT flattens)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# One library per folder. Each sees the headers of its own folder and of the layers that it links,
# and no others, so an include that points the wrong way does not compile.
function(dnscachesim_layer name)
  cmake_parse_arguments(layer "" FOLDER "" ${ARGN})
  if(NOT layer_FOLDER)
    set(layer_FOLDER ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  add_library(dnscachesim_${name} STATIC ${layer_UNPARSED_ARGUMENTS})
  dnscachesim_unite(dnscachesim_${name})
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

if(DNSCACHESIM_FUZZ)
  # The layers that handle every packet are too slow to test and fuzz without any optimisation.
  foreach(layer base wire cache formats trace resolver tools studies)
    target_compile_options(dnscachesim_${layer} PRIVATE -O2)
  endforeach()
  # Coverage slows every test down, so only the layers that the fuzzers reach report it.
  foreach(layer base wire cache formats trace tools)
    target_compile_options(dnscachesim_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

if(DNSCACHESIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
