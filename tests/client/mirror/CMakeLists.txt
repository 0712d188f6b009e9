add_module_tests(mirror USES mirror)
