add_test(NAME deploy_files_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/files_test.sh
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(deploy_files_test PROPERTIES TIMEOUT 300 LABELS deploy)
