if(JUGGLER_CLIENT)
    add_module_tests(inspector USES inspector panel_helpers)
endif()
