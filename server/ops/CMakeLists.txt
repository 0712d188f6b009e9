add_module(ops USES host dashboard trust base PACKAGES libmicrohttpd jansson libsodium libuv)
set_source_files_properties(metrics.c PROPERTIES COMPILE_DEFINITIONS input_messages_lost=snapshots_lost)
