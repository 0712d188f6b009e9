if(JUGGLER_CLIENT)
    add_module(juggler PROGRAM USES discovery draw fetch input link menu mirror social sound tools
               trust ui PACKAGES jansson libuv sdl2)
endif()
