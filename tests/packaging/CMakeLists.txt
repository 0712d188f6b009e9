foreach(name install debian without_sdl)
    if(JUGGLER_CLIENT OR name STREQUAL "without_sdl")
        add_test(NAME packaging_${name}_test
                 COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        # Installing writes in the build folder.
        set_tests_properties(packaging_${name}_test PROPERTIES
                             TIMEOUT 300 LABELS packaging RESOURCE_LOCK installing)
    endif()
endforeach()
