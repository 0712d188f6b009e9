if(JUGGLER_CLIENT)
    add_fuzz_target(sheet RUNS 200 USES fuzz_viewing tools)
endif()
