add_module(service USES host directory link trust discovery delivery watch content base
           PACKAGES libuv libsodium)
