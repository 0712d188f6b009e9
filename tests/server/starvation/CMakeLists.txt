add_module_tests(starvation USES host_helpers match_helpers)
foreach(name malloc calloc realloc aligned_alloc)
    target_link_options(starvation_memory_test PRIVATE LINKER:--wrap=${name})
endforeach()
