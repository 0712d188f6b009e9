add_fuzz_target(handover RUNS 1000 USES handover)
