add_module(check USES match rules content base)
