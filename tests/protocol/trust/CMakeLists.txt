add_module_tests(trust USES trust LABELS threads)
