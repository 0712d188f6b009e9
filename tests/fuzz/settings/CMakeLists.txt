if(JUGGLER_CLIENT)
    add_fuzz_target(settings RUNS 200 USES draw handover host menu)
endif()
