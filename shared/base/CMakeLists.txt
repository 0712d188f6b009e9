add_module(base USES m PACKAGES "msgpack-c|msgpack")
target_compile_definitions(base PUBLIC JUGGLER_VERSION="${PROJECT_VERSION}")
