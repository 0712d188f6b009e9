if(JUGGLER_CLIENT)
    add_module_tests(menu USES menu panel_helpers host_helpers)
endif()
