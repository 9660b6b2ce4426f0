pkg_check_modules(formats_libraries REQUIRED IMPORTED_TARGET libpcap libzstd zlib liblzma liblz4
                  libarchive icu-i18n nettle simdjson sqlite3)
find_package(date REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(BZip2 REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dnscachesim_layer(formats ${sources})
target_include_directories(dnscachesim_formats SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(
  dnscachesim_formats
  PUBLIC dnscachesim_wire
  PRIVATE PkgConfig::formats_libraries BZip2::BZip2 date::date-tz ${CSV_LIBRARY} Threads::Threads)
