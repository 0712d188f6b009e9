set(tests standins)
if(JUGGLER_AGONES)
    list(APPEND tests joining outage update)
endif()
set(environment PROGRAMS=$<TARGET_FILE_DIR:juggler-server>
                PYTHONPATH=tests/system/crash:docs/examples)
foreach(test IN LISTS tests)
    add_test(NAME fleet_${test}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
    set_tests_properties(fleet_${test}_test PROPERTIES TIMEOUT 300 LABELS fleet
                         ENVIRONMENT "${environment}")
endforeach()
if(JUGGLER_AGONES)
    # Joining has a time limit in the product, so these must not be starved.
    set_tests_properties(fleet_joining_test fleet_outage_test fleet_update_test
                         PROPERTIES PROCESSORS 2 COST 50)
endif()
