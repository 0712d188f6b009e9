# What `cmake --install` copies, in the components "server" and "client".
#
# The programs look for each other in their own folder, and for games in ../share/juggler/games, so
# an installed tree can be moved. That is why these folders are fixed, and not GNUInstallDirs'.

# install_program(TARGET COMPONENT): the program, and a manual page made from its --help.
function(install_program target component)
    install(TARGETS ${target} DESTINATION bin COMPONENT ${component})
    if(CMAKE_CROSSCOMPILING)
        return() # The program cannot be run here.
    endif()
    set(page ${PROJECT_BINARY_DIR}/${target}.1)
    install(CODE "execute_process(
        COMMAND sh [[${PROJECT_SOURCE_DIR}/packaging/manual.sh]] [[$<TARGET_FILE:${target}>]]
        OUTPUT_FILE [[${page}]] COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component})
    install(FILES ${page} DESTINATION share/man/man1 COMPONENT ${component})
    # After `sudo cmake --install`, a page left here would be root's.
    install(CODE "file(REMOVE [[${page}]])" COMPONENT ${component})
endfunction()

install_program(juggler-server server)
install_program(juggler-load server)
install(DIRECTORY games DESTINATION share/juggler COMPONENT server PATTERN ".*" EXCLUDE)

if(JUGGLER_CLIENT)
    install_program(juggler client)
    install(FILES packaging/juggler.desktop DESTINATION share/applications COMPONENT client)
    install(FILES packaging/juggler.svg DESTINATION share/icons/hicolor/scalable/apps
            COMPONENT client)
endif()
