add_module(content USES base PACKAGES libuv expat stb)
