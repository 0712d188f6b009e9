if(JUGGLER_CLIENT)
    add_module(starter USES base content PACKAGES libuv)

    file(GLOB_RECURSE files CONFIGURE_DEPENDS
         ${PROJECT_SOURCE_DIR}/templates/game/* ${PROJECT_SOURCE_DIR}/docs/annotations/*.lua)
    list(FILTER files EXCLUDE REGEX "(~|\\.swp|\\.tiled-session|\\.DS_Store)$")
    set(table ${CMAKE_CURRENT_BINARY_DIR}/files.c)
    add_custom_command(OUTPUT ${table} DEPENDS embed.cmake ${files} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}" -DOUTPUT=${table}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
    target_sources(starter PRIVATE ${table})
endif()
