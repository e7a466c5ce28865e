# The public library, the manual, `cmake --install` and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Before 1.0, a minor version may change the interface.
file(GLOB api_sources CONFIGURE_DEPENDS src/serve/api/*.c)
add_library(sensewire_library SHARED ${api_sources})
target_link_libraries(sensewire_library PRIVATE sensewire_internal)
target_include_directories(sensewire_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(sensewire_library PROPERTIES OUTPUT_NAME sensewire EXPORT_NAME sensewire
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(SENSEWIRE_TESTS)
  add_executable(c_example clients/c/example.c)
  target_link_libraries(c_example PRIVATE sensewire_library)
endif()

set(shared ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${shared})
add_custom_command(
  OUTPUT ${shared}/sensewire.1.gz ${shared}/sensewire ${shared}/_sensewire
  COMMAND sensewire manual --format man > sensewire.1
  COMMAND gzip -9nf sensewire.1
  COMMAND sensewire manual --format bash > sensewire
  COMMAND sensewire manual --format zsh > _sensewire
  DEPENDS sensewire
  WORKING_DIRECTORY ${shared}
  COMMENT "Writing the manual page and shell completion")
add_custom_target(installable ALL DEPENDS ${shared}/sensewire.1.gz)
add_dependencies(installable sensewire_library)
add_custom_target(docs COMMAND sensewire manual > ${PROJECT_SOURCE_DIR}/docs/command-line.md)

# Both package files find the prefix from their own place, so an installed tree can be moved.
file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(WRITE ${shared}/sensewire.pc "libdir=\${pcfiledir}/..
includedir=\${libdir}/${to_includes}

Name: sensewire
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${includedir}
Libs: -L\${libdir} -lsensewire
")
write_basic_package_version_file(${shared}/sensewire-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS sensewire)
install(TARGETS sensewire_library EXPORT sensewire)
install(DIRECTORY include/sensewire TYPE INCLUDE)
install(EXPORT sensewire NAMESPACE sensewire:: FILE sensewire-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sensewire)
install(FILES ${shared}/sensewire-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/sensewire)
install(FILES ${shared}/sensewire.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${shared}/sensewire.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${shared}/sensewire DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in site-functions under /usr/local, and in vendor-completions under /usr.
install(FILES ${shared}/_sensewire DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES ${shared}/_sensewire DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(DIRECTORY deploy/systemd/ DESTINATION lib/systemd/system PATTERN sysusers.conf EXCLUDE)
install(FILES deploy/systemd/sysusers.conf DESTINATION lib/sysusers.d RENAME sensewire.conf)
install(DIRECTORY docs TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)
# The word lists that are built into the program ask that their notices go with them.
install(FILES /usr/share/doc/wamerican/copyright TYPE DOC RENAME copyright-word-list OPTIONAL)
install(FILES /usr/share/doc/wordnet-base/copyright TYPE DOC RENAME copyright-wordnet OPTIONAL)
install(FILES deploy/feeds.txt deploy/prometheus-rules.yaml DESTINATION ${CMAKE_INSTALL_DOCDIR}/deploy)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sensewire project")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The engine and its command line, the C library and systemd units.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libexttextcat-data") # Read at run time, not linked.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
