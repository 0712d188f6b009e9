add_module_tests(sandbox USES sandbox)
