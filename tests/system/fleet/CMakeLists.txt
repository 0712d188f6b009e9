set(python /usr/bin/python3 -B)
add_test(NAME fleet_standins_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/standins_test.py)
set_tests_properties(fleet_standins_test PROPERTIES TIMEOUT 300 LABELS fleet)
