if(JUGGLER_CLIENT)
    add_executable(bench-draw main.c probes.c)
    target_link_libraries(bench-draw PRIVATE draw mirror replicate match ${CMAKE_DL_LIBS})
endif()
