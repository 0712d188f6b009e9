add_module(host USES protocol link trust discovery delivery check match replicate guide content
           PACKAGES libuv libsodium)
