add_module_tests(load_threads USES load LABELS threads)
