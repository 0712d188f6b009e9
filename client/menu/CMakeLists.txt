if(JUGGLER_CLIENT)
    add_module(menu USES discovery input link mirror panel trust PACKAGES libuv)
endif()
