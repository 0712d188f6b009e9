enable_language(CXX) # For Box2D alone.
set(common course.c engine_chipmunk.c ${PROJECT_SOURCE_DIR}/tests/shared/physics/scenes.c)
add_executable(bench-tick tick.c ${common})
target_link_libraries(bench-tick PRIVATE physics chipmunk)
add_executable(bench-physics main.c overlap.c engine_box2d.cpp engine_juggler.c ${common})
target_link_libraries(bench-physics PRIVATE physics chipmunk box2d)
# The project's warnings include one that is for C only.
get_target_property(options bench-physics COMPILE_OPTIONS)
list(REMOVE_ITEM options -Wstrict-prototypes)
set_target_properties(bench-physics PROPERTIES COMPILE_OPTIONS "${options}")
