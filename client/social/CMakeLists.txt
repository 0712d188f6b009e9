if(JUGGLER_CLIENT)
    add_module(social USES mirror panel)
endif()
