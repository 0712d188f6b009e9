add_module(ops USES agones host handover record store dashboard trust base PACKAGES libmicrohttpd jansson libsodium libuv)
