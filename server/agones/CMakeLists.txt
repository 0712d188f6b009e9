add_module(agones USES retirement handover host cluster base PACKAGES jansson libuv)
