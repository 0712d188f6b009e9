add_module_tests(predict USES host_helpers)
