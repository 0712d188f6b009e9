add_module(link USES base PACKAGES libenet libsodium)
