add_module_tests(solids USES solids sim LABELS threads)
