if(JUGGLER_CLIENT)
    add_module_tests(draw USES draw match replicate mirror)
endif()
