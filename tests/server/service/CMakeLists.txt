add_module_tests(service USES service mirror LABELS threads)
