add_module_tests(handover USES handover mirror LABELS threads)
