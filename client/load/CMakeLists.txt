add_module(juggler-load PROGRAM USES mirror link trust PACKAGES libuv)
