add_module_tests(math USES math)
