add_module(match USES rules sim content physics base)
