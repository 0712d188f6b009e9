add_module(motion USES base math physics)
