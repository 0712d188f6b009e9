add_module_tests(link USES link)
