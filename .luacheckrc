std = "lua54"
max_line_length = 100
globals = { "game", "state", "scene", "match" }
read_globals = { "action", "atlas" }
exclude_files = { "build" }
files["**/tests/*.lua"] = { read_globals = { "test" } }
