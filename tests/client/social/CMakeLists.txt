if(JUGGLER_CLIENT)
    add_module_tests(social USES social panel_helpers host_helpers)
endif()
