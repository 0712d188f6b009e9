add_module(discovery USES base protocol PACKAGES libuv)
