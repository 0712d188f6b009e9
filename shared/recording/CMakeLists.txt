add_module(recording USES content base PACKAGES libzstd)
