add_module_tests(inspect USES inspect match_helpers host_helpers)
