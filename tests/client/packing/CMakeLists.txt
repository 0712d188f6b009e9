if(JUGGLER_CLIENT)
    add_module_tests(packing USES draw LABELS threads)
endif()
