add_module_tests(motion USES motion)
