add_module_tests(host USES host service mirror)
