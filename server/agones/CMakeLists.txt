add_module(agones USES retirement handover service cluster base PACKAGES jansson libuv)
