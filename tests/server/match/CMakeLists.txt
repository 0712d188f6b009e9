add_module_tests(match USES match)
