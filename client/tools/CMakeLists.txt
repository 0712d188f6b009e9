if(JUGGLER_CLIENT)
    add_module(tools USES draw tiled PACKAGES jansson libuv)
endif()
