add_module(juggler-load PROGRAM USES mirror link PACKAGES libuv)
