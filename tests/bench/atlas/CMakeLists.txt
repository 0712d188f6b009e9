if(JUGGLER_CLIENT)
    add_module(atlas-bench PROGRAM USES draw)
endif()
