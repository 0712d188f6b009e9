add_module(host USES protocol link trust directory delivery check match replicate guide content
           inspect store progress record cluster
           PACKAGES libuv libsodium)
