add_module_tests(base USES base PACKAGES jansson)
