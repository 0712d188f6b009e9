add_module(delivery USES base content tiled protocol PACKAGES libsodium)
