if(JUGGLER_CLIENT)
    add_fuzz_target(recording RUNS 40 USES puppet playback record)
endif()
