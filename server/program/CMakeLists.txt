add_module(juggler-server PROGRAM USES host check match trust discovery base
           PACKAGES jansson libsodium)
