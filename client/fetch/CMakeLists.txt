add_module(fetch USES base content protocol PACKAGES libsodium libuv)
