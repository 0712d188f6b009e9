add_module(math USES m)
