add_module(support USES base PACKAGES cmocka jansson)
target_compile_definitions(support PUBLIC PROGRAMS_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
