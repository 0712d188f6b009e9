add_fuzz_target(ticket RUNS 600 USES trust cluster)
