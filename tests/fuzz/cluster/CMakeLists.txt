add_fuzz_target(cluster RUNS 1500 USES gateway agones handover)
