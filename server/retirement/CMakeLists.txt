add_module(retirement USES handover service link protocol base PACKAGES libuv libsodium)
