add_module(physics USES base math)
if(NOT JUGGLER_WIDE_VECTORS)
    set_source_files_properties(kernels_wide.c PROPERTIES COMPILE_DEFINITIONS NARROW_VECTORS_ONLY)
endif()
