add_module(host USES protocol match replicate content PACKAGES libuv)
