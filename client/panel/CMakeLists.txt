if(JUGGLER_CLIENT)
    add_module(panel USES ui protocol)
endif()
