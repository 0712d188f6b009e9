add_module_tests(rules USES match_helpers)
