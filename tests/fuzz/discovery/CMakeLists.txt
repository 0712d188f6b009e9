add_fuzz_target(discovery RUNS 2000 USES discovery)
