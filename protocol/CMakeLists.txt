add_module(protocol USES base node motion content)
