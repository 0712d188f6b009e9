if(JUGGLER_CLIENT)
    add_fuzz_target(map RUNS 200 USES fuzz_viewing solids tools)
endif()
