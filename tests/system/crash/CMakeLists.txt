set(python /usr/bin/python3 -B)
set(programs $<TARGET_FILE_DIR:juggler-server>)
add_test(NAME crash_kill_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/kill_trial.py --programs ${programs}
                 --rounds 3 --matches 3 --players 2)
add_test(NAME crash_upgrade_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/upgrade_test.py)
add_test(NAME crash_move_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/move_trial.py --programs ${programs}
                 --rounds 2 --matches 3 --workers 1)
add_test(NAME crash_belongings_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/belongings_test.py)
set_tests_properties(crash_kill_test crash_upgrade_test crash_move_test crash_belongings_test
                     PROPERTIES TIMEOUT 300 LABELS crash ENVIRONMENT "PROGRAMS=${programs}")
# A move is given up after a few seconds of silence, so these must not be starved.
set_tests_properties(crash_upgrade_test crash_move_test PROPERTIES PROCESSORS 2 COST 50)
set_tests_properties(crash_kill_test PROPERTIES COST 20)
