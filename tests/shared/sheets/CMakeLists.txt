add_module_tests(sheets USES content)
