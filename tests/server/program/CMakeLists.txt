add_module_tests(program NEEDS juggler-server juggler-load)
