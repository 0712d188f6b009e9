if(NOT JUGGLER_TESTS) # The tests have the same program.
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/system/bundled/soak soak)
endif()
