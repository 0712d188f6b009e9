if(JUGGLER_CLIENT)
    add_module_tests(ui USES ui input draw_helpers)
endif()
