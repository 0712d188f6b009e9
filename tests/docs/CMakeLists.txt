set(names limits links)
if(JUGGLER_CLIENT AND JUGGLER_AGONES)
    list(APPEND names commands)
endif()
foreach(name ${names})
    add_test(NAME docs_${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    set_tests_properties(docs_${name}_test PROPERTIES TIMEOUT 120 LABELS docs
                         ENVIRONMENT "PROGRAMS=$<TARGET_FILE_DIR:juggler-server>")
endforeach()
