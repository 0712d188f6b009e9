if(JUGGLER_CLIENT)
    add_module(workbench USES panel tools PACKAGES jansson libuv)
endif()
