add_module_tests(delivery USES delivery)
