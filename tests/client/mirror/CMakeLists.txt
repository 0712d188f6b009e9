add_module_tests(mirror USES mirror host_helpers)
