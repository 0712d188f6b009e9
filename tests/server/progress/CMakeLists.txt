add_module_tests(progress USES progress match_helpers LABELS threads)
