add_module(draw USES base math node content PACKAGES sdl2 SDL2_image libsodium SDL2_ttf stb)
