add_module(dashboard USES base)

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
set(table ${CMAKE_CURRENT_BINARY_DIR}/files.c)
add_custom_command(OUTPUT ${table} DEPENDS embed.cmake ${page} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${page}" -DOUTPUT=${table}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
target_sources(dashboard PRIVATE ${table})
