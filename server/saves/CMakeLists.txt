add_module(saves USES match base)
