if(JUGGLER_CLIENT)
    add_module(ui USES draw)
endif()
