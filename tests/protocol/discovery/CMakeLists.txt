add_module_tests(discovery USES discovery)
