add_module(sim USES base math motion node physics solids)
