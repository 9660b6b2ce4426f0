# Installing the program, and the .deb and tarball that CPack makes of everything installed.
include(GNUInstallDirs)

# So that it still finds libraries that are not the system's, such as conda-forge's.
set_target_properties(dnscachesim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS dnscachesim)
install(FILES spark/fleet_job.py DESTINATION ${CMAKE_INSTALL_DATADIR}/dnscachesim)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# Installs what the program prints when given the remaining arguments.
function(dnscachesim_install_output name destination)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:dnscachesim>\" ${ARGN}
                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${destination})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  set(data ${CMAKE_INSTALL_DATADIR})
  dnscachesim_install_output(dnscachesim.1 ${CMAKE_INSTALL_MANDIR}/man1 --manual)
  dnscachesim_install_output(dnscachesim ${data}/bash-completion/completions "--completions bash")
  dnscachesim_install_output(_dnscachesim ${data}/zsh/vendor-completions "--completions zsh")
  dnscachesim_install_output(dnscachesim.fish ${data}/fish/vendor_completions.d "--completions fish")
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The dnscachesim developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Reads packet captures, dnstap and query logs. Reports hit rates, the memory that a cache
needs, and what a memory layout saves across a fleet of resolvers.")
set(CPACK_PACKAGE_FILE_NAME
    ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
