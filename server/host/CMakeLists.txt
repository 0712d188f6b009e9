add_module(host USES protocol link trust discovery delivery check match replicate content
           PACKAGES libuv libsodium)
