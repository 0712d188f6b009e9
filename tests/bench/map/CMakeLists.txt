add_module(map-bench PROGRAM USES match replicate)
