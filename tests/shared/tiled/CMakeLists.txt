add_module_tests(tiled USES tiled)
