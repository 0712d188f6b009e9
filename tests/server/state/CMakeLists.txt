add_module_tests(state USES match_helpers check NEEDS juggler-server)
