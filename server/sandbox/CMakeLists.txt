add_module(sandbox USES base math)

# Linking Lua statically lets the linker send some of its calls to functions of ours: pow, whose last
# bit differs between machines, to math_library.c, and the others to detours.c.
pkg_search_module(LUA REQUIRED lua5.4 lua-5.4 lua54)
find_library(LUA_ARCHIVE NAMES liblua5.4.a liblua.a HINTS ${LUA_LIBRARY_DIRS} REQUIRED)
target_include_directories(sandbox SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(sandbox PUBLIC ${LUA_ARCHIVE} m ${CMAKE_DL_LIBS})
foreach(name pow luaO_tostring luaS_eqlngstr strcoll)
    target_link_options(sandbox PUBLIC LINKER:--wrap=${name} LINKER:--undefined=__wrap_${name})
endforeach()
