add_module(gateway USES cluster retirement ops directory link trust protocol base PACKAGES libuv libsodium)
