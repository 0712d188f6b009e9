add_module(directory USES protocol discovery trust cluster match base PACKAGES libuv libsodium)
