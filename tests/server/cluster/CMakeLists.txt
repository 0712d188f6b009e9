add_module_tests(cluster USES cluster LABELS threads)
