add_module_tests(ops USES ops LABELS threads)
