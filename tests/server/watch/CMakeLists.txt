add_module_tests(watch USES watch)
