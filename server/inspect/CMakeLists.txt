add_module(inspect USES saves match protocol trust base)
