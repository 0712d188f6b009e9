add_module(host USES protocol link trust discovery delivery check match replicate guide content
           watch inspect store progress record cluster
           PACKAGES libuv libsodium)
