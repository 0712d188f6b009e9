add_module(guide USES protocol sim)
