add_module(rowdy-bench PROGRAM USES link protocol)
target_sources(rowdy-bench PRIVATE ${PROJECT_SOURCE_DIR}/tests/server/rowdy/caller.c
                                   ${PROJECT_SOURCE_DIR}/tests/server/rowdy/mob.c)
