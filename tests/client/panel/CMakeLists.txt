if(JUGGLER_CLIENT)
    add_module_tests(panel USES panel)
endif()
