add_module_tests(simulation USES host mirror)
add_subdirectory(program)
add_subdirectory(planted)
