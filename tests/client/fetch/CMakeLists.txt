add_module_tests(fetch USES fetch delivery LABELS threads)
