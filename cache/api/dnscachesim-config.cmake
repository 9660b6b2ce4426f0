find_library(dnscachesim_JEMALLOC_LIBRARY jemalloc)
if(NOT dnscachesim_JEMALLOC_LIBRARY)
  set(dnscachesim_FOUND FALSE)
  set(dnscachesim_NOT_FOUND_MESSAGE "dnscachesim needs jemalloc (libjemalloc-dev on Debian)")
  return()
endif()

if(NOT TARGET dnscachesim::internal_jemalloc)
  add_library(dnscachesim::internal_jemalloc UNKNOWN IMPORTED)
  set_target_properties(dnscachesim::internal_jemalloc PROPERTIES IMPORTED_LOCATION
                                                                  ${dnscachesim_JEMALLOC_LIBRARY})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/dnscachesim-targets.cmake)
