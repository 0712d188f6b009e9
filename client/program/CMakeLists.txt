if(JUGGLER_CLIENT)
    add_module(juggler PROGRAM USES draw input link mirror sound tools ui PACKAGES libuv sdl2)
endif()
