add_module(sandbox USES base math)

# Lua's ^ calls the C library's pow, whose last bit differs between machines. Linking Lua statically
# lets the linker send that call to ours, in math_library.c.
pkg_search_module(LUA REQUIRED lua5.4 lua-5.4 lua54)
find_library(LUA_ARCHIVE NAMES liblua5.4.a liblua.a HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
target_include_directories(sandbox SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(sandbox PUBLIC ${LUA_ARCHIVE} m ${CMAKE_DL_LIBS})
target_link_options(sandbox PUBLIC LINKER:--wrap=pow LINKER:--undefined=__wrap_pow)
