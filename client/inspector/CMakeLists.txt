if(JUGGLER_CLIENT)
    add_module(inspector USES panel protocol)
endif()
