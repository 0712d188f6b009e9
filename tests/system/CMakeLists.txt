if(JUGGLER_CLIENT)
    add_module_tests(system PACKAGES jansson sdl2 SDL2_image NEEDS juggler juggler-server)
    set_tests_properties(system_lan_test system_menu_test PROPERTIES SKIP_RETURN_CODE 77)
endif()
