add_module(soak USES match replicate)
add_subdirectory(program)
