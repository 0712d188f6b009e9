add_module(cluster USES trust protocol base pthread PACKAGES libsodium jansson)
