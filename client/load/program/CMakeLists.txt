add_module(juggler-load PROGRAM USES load)
