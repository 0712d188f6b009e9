add_module(ops USES host handover store dashboard trust base PACKAGES libmicrohttpd jansson libsodium libuv)
