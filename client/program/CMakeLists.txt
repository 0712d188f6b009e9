if(JUGGLER_CLIENT)
    add_module(juggler PROGRAM USES discovery draw fetch input inspector link menu mirror panel
               playback social sound starter tools trust ui workbench PACKAGES jansson libuv sdl2)
endif()
