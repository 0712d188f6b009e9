add_module_tests(sim USES sim)
