if(JUGGLER_CLIENT)
    add_module(sound USES base math node content PACKAGES sdl2 SDL2_mixer)
endif()
