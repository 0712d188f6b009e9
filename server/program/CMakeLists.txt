add_module(juggler-server PROGRAM USES ops host check match trust discovery base
           PACKAGES jansson libsodium)
