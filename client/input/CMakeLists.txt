if(JUGGLER_CLIENT)
    add_module(input USES base m PACKAGES sdl2)
endif()
