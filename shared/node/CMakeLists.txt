add_module(node USES base math)
