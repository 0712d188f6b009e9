add_library(puppet STATIC gazers.c mangle.c puppet.c script.c)
target_link_libraries(puppet PUBLIC match_helpers guide mirror replicate)
