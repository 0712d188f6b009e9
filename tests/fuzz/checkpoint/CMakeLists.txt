add_fuzz_target(checkpoint RUNS 40 USES puppet host)
