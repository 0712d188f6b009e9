add_module(bare-enet PROGRAM USES base PACKAGES libenet) # Not `link`, which replaces parts of ENet.
