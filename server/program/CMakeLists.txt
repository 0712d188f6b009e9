add_module(juggler-server PROGRAM USES host match base)
