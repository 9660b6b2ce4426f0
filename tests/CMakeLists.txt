find_package(Catch2 REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET ldns libpcap)

# Tests spend their time in the libraries, so their own code is compiled for a quick build.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC DNSCACHESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC dnscachesim_studies Catch2::Catch2 PkgConfig::test_libraries)

# One program per layer, from the *_test.cpp files in the folder of that name.
function(dnscachesim_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  dnscachesim_unite(${folder}_tests)
  # Under a sanitizer, cases tagged [long] would add minutes and reach no other code.
  if(DNSCACHESIM_SANITIZE)
    set(selection "~[long]")
  endif()
  add_test(NAME ${folder} COMMAND ${folder}_tests ${selection})
endfunction()

dnscachesim_tests(cache)
dnscachesim_tests(formats)
dnscachesim_tests(replay fmt::fmt)
dnscachesim_tests(cli dnscachesim_cli)

add_executable(entry_shapes EXCLUDE_FROM_ALL validate/entry_shapes.cpp)
target_link_libraries(entry_shapes PRIVATE dnscachesim_studies fmt::fmt)

# End-to-end tests, which run the program.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(script_environment
    DNSCACHESIM=$<TARGET_FILE:dnscachesim> DNSCACHESIM_SANITIZE=${DNSCACHESIM_SANITIZE}
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} PYTHONDONTWRITEBYTECODE=1)
file(GLOB scripts CONFIGURE_DEPENDS cli/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli/${name} COMMAND Python3::Interpreter ${script})
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT "${script_environment}" TIMEOUT 900)
endforeach()
# The longest start first, so that none is left to run alone at the end.
set_tests_properties(cache replay cli/reference_test cli/verdict_test cli/watch_test PROPERTIES COST 100)

if(DNSCACHESIM_FUZZ)
  add_subdirectory(fuzz)
endif()

add_executable(churn bench/churn.cpp)
target_link_libraries(churn PRIVATE dnscachesim_studies)
target_compile_options(churn PRIVATE -O2)

# The program with slower lookups, for the gate's benchmark.
set(parse_trusted _ZN11dnscachesim6replay13parse_trustedESt4spanIKhLm18446744073709551615EE)
add_executable(slower EXCLUDE_FROM_ALL bench/slower.cpp ${PROJECT_SOURCE_DIR}/cli/main.cpp)
target_link_libraries(slower PRIVATE dnscachesim_cli)
target_compile_definitions(slower PRIVATE WRAPPED="${parse_trusted}")
target_compile_options(slower PRIVATE -O2)
target_link_options(slower PRIVATE LINKER:--wrap=${parse_trusted})
