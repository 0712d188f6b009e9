add_module(games-soak PROGRAM USES soak)
