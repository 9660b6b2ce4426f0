# A libFuzzer program for each *_fuzz.cpp here, and one that writes inputs for them to start from.
add_compile_options(-fsanitize=fuzzer-no-link)
add_library(fuzz_support STATIC ../support/capture_files.cpp ../support/packets.cpp)
target_include_directories(fuzz_support PUBLIC ..)
target_link_libraries(fuzz_support PUBLIC dnscachesim_studies)

add_executable(fuzz_seeds seeds.cpp)
target_link_libraries(fuzz_seeds PRIVATE fuzz_support)
add_custom_target(fuzzers DEPENDS fuzz_seeds)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
