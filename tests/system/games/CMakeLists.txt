add_module_tests(games USES match)
