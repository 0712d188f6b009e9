add_module(trust USES base content protocol pthread PACKAGES libsodium jansson)
