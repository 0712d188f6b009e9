add_module(progress USES match rules store base)
