add_module_tests(retirement USES retirement cluster LABELS threads)
