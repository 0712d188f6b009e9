add_module_tests(load NEEDS juggler-server juggler-load)
