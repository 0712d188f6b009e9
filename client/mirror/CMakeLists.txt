add_module(mirror USES protocol)
