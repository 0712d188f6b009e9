add_module(rules USES sandbox sim content node base)
