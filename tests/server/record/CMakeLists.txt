add_module_tests(record USES record mirror LABELS threads)
