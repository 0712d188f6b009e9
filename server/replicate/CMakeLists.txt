add_module(replicate USES protocol sim)
