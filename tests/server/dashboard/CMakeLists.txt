add_module_tests(dashboard USES dashboard)

add_test(NAME dashboard_page_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py --verbose)
set_tests_properties(dashboard_page_test PROPERTIES TIMEOUT 300 LABELS dashboard COST 60
                     ENVIRONMENT "SERVER_PROGRAM=$<TARGET_FILE:juggler-server>")
