include(GNUInstallDirs)

install(TARGETS trimtab)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples deploy DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN *.sh
  PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

file(READ LICENSE own_licence)
file(READ ${dygraphs_licence} embedded_licence)
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${own_licence}\nThe program embeds dygraphs:\n\n${embedded_licence}")
# These are all headers, so their code is in the program too.
foreach(library cli11 protozero)
  find_file(${library}_licence copyright PATHS /usr/share/doc/lib${library}-dev NO_DEFAULT_PATH)
  if(${library}_licence)
    file(READ ${${library}_licence} embedded_licence)
    file(APPEND ${PROJECT_BINARY_DIR}/copyright "\nThe program embeds ${library}:\n\n${embedded_licence}")
  endif()
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_file(docs/trimtab.1 trimtab.1 COPYONLY)
file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/trimtab.1.gz PATHS ${PROJECT_BINARY_DIR}/trimtab.1
  FORMAT raw COMPRESSION GZip)
install(FILES ${PROJECT_BINARY_DIR}/trimtab.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The prefix is known only now: `cmake --install --prefix` and CPack each give their own.
install(CODE "set(source \"${PROJECT_SOURCE_DIR}/systemd\")\nset(programs \"${CMAKE_INSTALL_BINDIR}\")")
install(CODE [[
  set(prefix "${CMAKE_INSTALL_PREFIX}")
  set(settings "${prefix}/etc/trimtab")
  if(prefix STREQUAL "/usr")
    set(settings /etc/trimtab)
  endif()
  file(READ "${source}/trimtab.service" unit)
  string(REPLACE "/usr/bin/trimtab" "${prefix}/${programs}/trimtab" unit "${unit}")
  string(REPLACE "/etc/trimtab" "${settings}" unit "${unit}")
  file(WRITE "$ENV{DESTDIR}${prefix}/lib/systemd/system/trimtab.service" "${unit}")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/lib/systemd/system/trimtab.service")
  if(NOT EXISTS "$ENV{DESTDIR}${settings}/trimtab.toml")
    file(INSTALL "${source}/trimtab.toml" DESTINATION "${settings}")
  endif()
]])

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Trimtab project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "turns Prometheus queries into replica counts that are safe to act on")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A daemon that screens readings, decides each workload's count and says why.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The unit reloads with procps's kill.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, procps, tzdata")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/systemd/debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
