if(JUGGLER_CLIENT)
    add_module_tests(sound USES sound)
endif()
