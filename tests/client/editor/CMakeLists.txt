if(JUGGLER_CLIENT)
    add_module_tests(editor USES workbench)
endif()
