add_module(trial USES match rules sandbox sim content base)
