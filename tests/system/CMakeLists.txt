if(JUGGLER_CLIENT)
    add_module_tests(system PACKAGES jansson sdl2 SDL2_image NEEDS juggler juggler-server)
endif()
