add_library(script OBJECT ../script/script.c)
target_link_libraries(script PUBLIC base)
add_fuzz_target(to_server RUNS 200 USES script host mirror)
