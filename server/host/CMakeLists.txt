add_module(host USES protocol link match replicate content PACKAGES libuv)
