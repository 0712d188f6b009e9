add_module(handover USES host store link trust protocol base PACKAGES libuv libsodium libzstd)
