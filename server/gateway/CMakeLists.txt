add_module(gateway USES cluster retirement ops host link trust protocol base PACKAGES libuv libsodium)
