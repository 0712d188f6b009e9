add_module_tests(replicate USES replicate mirror sim match_helpers)
