add_module(mirror USES protocol predict PACKAGES libsodium)
