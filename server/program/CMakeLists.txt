add_module(juggler-server PROGRAM USES host check match base PACKAGES jansson)
