if(JUGGLER_CLIENT)
    add_module(draw USES base math node content tiled PACKAGES sdl2 SDL2_image libsodium SDL2_ttf stb)
endif()
