add_module(simulate PROGRAM USES simulation_helpers)
