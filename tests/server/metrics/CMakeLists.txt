add_module_tests(metrics USES ops NEEDS juggler-server juggler-load)
