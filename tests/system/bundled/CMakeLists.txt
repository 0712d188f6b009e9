# Every folder of games/ gets these tests, so a new game needs no line here.
add_subdirectory(soak)
add_module_tests(bundled USES soak)

if(JUGGLER_CLIENT)
    add_executable(games-draw draw/main.c)
    target_link_libraries(games-draw PUBLIC system_helpers)
    add_dependencies(games-draw juggler juggler-server)
endif()

function(add_game_test game name)
    add_test(NAME bundled_${game}_${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(bundled_${game}_${name} PROPERTIES TIMEOUT 300 LABELS bundled)
endfunction()

file(GLOB games CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/games ${PROJECT_SOURCE_DIR}/games/*)
foreach(game IN LISTS games)
    if(NOT IS_DIRECTORY ${PROJECT_SOURCE_DIR}/games/${game})
        continue()
    endif()
    add_game_test(${game} check juggler-server check games/${game} --json)
    set_tests_properties(bundled_${game}_check PROPERTIES
                         FAIL_REGULAR_EXPRESSION "\"warnings\": \\[[{\"]")
    add_game_test(${game} rules juggler-server test games/${game})
    add_game_test(${game} memory games-soak games/${game} 10 12000)
    if(JUGGLER_CLIENT)
        add_game_test(${game} draw games-draw games/${game})
    endif()
endforeach()
