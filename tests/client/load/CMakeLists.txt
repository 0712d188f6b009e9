add_module_tests(load USES load NEEDS juggler-server juggler-load)
add_subdirectory(threads)
