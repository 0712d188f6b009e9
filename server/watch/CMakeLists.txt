add_module(watch USES content base PACKAGES libuv)
