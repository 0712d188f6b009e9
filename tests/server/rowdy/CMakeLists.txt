add_module_tests(rowdy USES host mirror link)
