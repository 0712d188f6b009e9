add_custom_target(thread_tests)
add_module_folders(support shared protocol server client system packaging)
add_subdirectory(docs)
add_subdirectory(fuzz)
