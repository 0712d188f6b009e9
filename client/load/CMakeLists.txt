add_module(load USES mirror link trust PACKAGES libuv)
add_subdirectory(program)
