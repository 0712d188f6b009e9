if(JUGGLER_CLIENT)
    add_module_tests(input USES input)
endif()
