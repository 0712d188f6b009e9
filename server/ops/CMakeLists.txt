add_module(ops USES host dashboard trust base PACKAGES libmicrohttpd jansson libsodium libuv)
