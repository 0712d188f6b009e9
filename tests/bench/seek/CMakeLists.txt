if(JUGGLER_CLIENT)
    add_module(seek-bench PROGRAM USES playback)
endif()
