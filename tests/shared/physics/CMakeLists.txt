add_module_tests(physics USES physics)
