add_module_tests(gateway USES gateway PACKAGES jansson NEEDS juggler-server juggler-load)
