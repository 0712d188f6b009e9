if(JUGGLER_CLIENT)
    add_module_tests(system PACKAGES jansson sdl2 SDL2_image NEEDS juggler juggler-server)
    set_tests_properties(system_lan_test system_menu_test PROPERTIES SKIP_RETURN_CODE 77)
    # These keep a real deadline: a sound that comes late is dropped, and a key needs a frame drawn.
    set_tests_properties(system_sound_test PROPERTIES RUN_SERIAL ON COST 100)
    set_tests_properties(system_client_test system_interface_test system_menu_test
                         system_python_test PROPERTIES PROCESSORS 2 COST 50)
    set_tests_properties(system_failures_test system_inspector_test system_lan_test
                         system_starter_test system_watch_test PROPERTIES COST 20)
endif()
