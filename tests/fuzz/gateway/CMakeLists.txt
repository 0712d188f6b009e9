add_fuzz_target(gateway RUNS 300 USES gateway_helpers)
