add_module_tests(ops USES ops LABELS threads)

foreach(part routes disks)
    add_test(NAME ops_${part}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/safekeeping_test.py --${part})
    set_tests_properties(ops_${part}_test PROPERTIES TIMEOUT 180 SKIP_RETURN_CODE 77 ENVIRONMENT
        "SERVER_PROGRAM=$<TARGET_FILE:juggler-server>;PYTHONPATH=tests/server/dashboard")
endforeach()
