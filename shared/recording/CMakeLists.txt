add_module(recording USES base PACKAGES libzstd)
