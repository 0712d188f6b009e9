if(JUGGLER_CLIENT)
    add_fuzz_target(emitter RUNS 200 USES fuzz_viewing workbench)
endif()
