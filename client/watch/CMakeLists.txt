if(JUGGLER_CLIENT)
    add_module(playback USES mirror panel recording social PACKAGES libuv)
endif()
