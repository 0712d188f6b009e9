add_module_tests(content USES content)
