add_module(physics USES base math)
