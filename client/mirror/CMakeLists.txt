add_module(mirror USES protocol PACKAGES libsodium)
