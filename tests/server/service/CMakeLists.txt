add_module_tests(service USES host mirror LABELS threads)
