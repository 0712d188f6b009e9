add_module_tests(node USES node)
