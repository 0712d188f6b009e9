add_module(record USES recording delivery replicate match protocol base PACKAGES libuv)
