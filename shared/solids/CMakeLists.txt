add_module(solids USES tiled physics base math)
