if(JUGGLER_CLIENT)
    add_module_tests(tools USES tools)
endif()
