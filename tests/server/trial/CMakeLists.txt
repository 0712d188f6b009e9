add_module_tests(trial USES trial check NEEDS juggler-server)
