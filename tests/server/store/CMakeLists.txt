add_module_tests(store USES store LABELS threads)
