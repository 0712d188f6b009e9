add_module_tests(protocol USES protocol)
