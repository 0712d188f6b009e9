add_module(ops USES agones service handover record store dashboard trust base PACKAGES libmicrohttpd jansson libsodium libuv)
