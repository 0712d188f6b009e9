add_module(ops USES host handover record store dashboard trust base PACKAGES libmicrohttpd jansson libsodium libuv)
