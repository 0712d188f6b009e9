add_module(host USES protocol link check match replicate content PACKAGES libuv)
