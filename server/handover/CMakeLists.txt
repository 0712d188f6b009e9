add_module(handover USES service store link trust protocol base PACKAGES libuv libsodium libzstd)
