add_fuzz_target(lua RUNS 30 USES puppet)
