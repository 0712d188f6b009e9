add_module(content USES base node PACKAGES libuv expat jansson stb zlib libzstd)
