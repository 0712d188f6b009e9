add_test(NAME docs_limits_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/limits_test.py)
set_tests_properties(docs_limits_test PROPERTIES TIMEOUT 120 LABELS docs)
