if(JUGGLER_CLIENT)
    add_library(overlays OBJECT ${PROJECT_SOURCE_DIR}/client/program/bulletin.c
                ${PROJECT_SOURCE_DIR}/client/program/overlay.c)
    target_link_libraries(overlays PUBLIC draw)
    add_fuzz_target(to_client RUNS 200 USES script screen overlays fetch input inspector social)
endif()
