add_module(juggler-server PROGRAM USES agones retirement cluster gateway ops service handover
           record store check trial saves match trust discovery base
           PACKAGES jansson libsodium)
