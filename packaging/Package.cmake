# What "cmake --install" installs, and the Debian package that holds it.
include(GNUInstallDirs)
set(packaging ${CMAKE_CURRENT_LIST_DIR})

foreach(program redrive redrivectl)
    set(page ${CMAKE_BINARY_DIR}/${program}.1.gz)
    add_custom_command(OUTPUT ${page}
        COMMAND ${packaging}/man/make-page $<TARGET_FILE:${program}> ${page}
        DEPENDS ${program} ${packaging}/man/make-page ${packaging}/man/${program}.1.in VERBATIM)
    list(APPEND manual_pages ${page})
endforeach()
add_custom_target(manual_pages ALL DEPENDS ${manual_pages})

# Debian's C++ runtime is older than the compiler's, so the programs take theirs along.
set(runtime_folder lib/redrive)
foreach(library libstdc++.so.6 libgcc_s.so.1)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
        OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(REAL_PATH ${path} path)
    install(FILES ${path} DESTINATION ${runtime_folder} RENAME ${library})
endforeach()
set_target_properties(redrive redrivectl PROPERTIES INSTALL_RPATH $ORIGIN/../${runtime_folder})
install(TARGETS redrive redrivectl)
install(FILES ${manual_pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${packaging}/redrive.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/icons/redrive.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${packaging}/redrive-engine.service DESTINATION lib/systemd/system)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/redrive)
install(FILES README.md CHANGELOG.md LICENSE ${packaging}/debian/copyright DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME redrive)
set(CPACK_PACKAGE_CONTACT "The Redrive maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "console for clearing a bank's failure queues")
set(CPACK_PACKAGE_DESCRIPTION "Redrive shows why each command failed, says whether a retry can work now, and
retries thousands at once without paying twice. It works on Apache Fineract and
on its own engine, which adds flows, file intake and standing instructions.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION misc)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Besides the linked libraries: what Qt loads while it runs, and what the programs read.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libqt6sql6-mysql, qt6-qpa-plugins, fonts-inter, ca-certificates, tzdata, adduser")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gnome-keyring, postgresql")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging}/debian/postinst ${packaging}/debian/prerm ${packaging}/debian/postrm)
include(CPack)
