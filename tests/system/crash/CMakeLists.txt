set(python /usr/bin/python3 -B)
set(programs $<TARGET_FILE_DIR:juggler-server>)
add_test(NAME crash_kill_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/kill_trial.py --programs ${programs}
                 --rounds 3 --matches 3 --players 2)
add_test(NAME crash_upgrade_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/upgrade_test.py)
set_tests_properties(crash_kill_test crash_upgrade_test PROPERTIES TIMEOUT 300 LABELS crash
                     ENVIRONMENT "PROGRAMS=${programs}")
