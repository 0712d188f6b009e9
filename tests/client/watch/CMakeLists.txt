if(JUGGLER_CLIENT)
    add_module_tests(playback USES playback NEEDS juggler-server)
endif()
