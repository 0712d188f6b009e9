add_module(retirement USES handover host link protocol base PACKAGES libuv libsodium)
