if(JUGGLER_CLIENT)
    add_fuzz_target(settings RUNS 200 USES handover host menu)
endif()
