#include <stdlib.h>

#include "shared/physics/world.h"
#include "tests/bench/physics/engine.h"

// As in a worker, one scratch serves all the worlds. Engines have no other place to keep it.
static WorldScratch *shared_scratch(void) {
    static WorldScratch *scratch;
    scratch = scratch ? scratch : world_scratch_create();
    REQUIRE(scratch);
    return scratch;
}

static void add(World *world, const Layout *layout, const Thing *thing, const Shape *shape) {
    BodyOptions options = world_default_body();
    options.owner = world_body_count(world) + 1;
    options.position = (Vec2){(float)thing->start.x, (float)thing->start.y};
    options.velocity = (Vec2){(float)thing->start.vx, (float)thing->start.vy};
    options.settings.friction = (float)layout->friction;
    options.settings.restitution = (float)layout->restitution;
    options.settings.dynamic = thing->dynamic;
    options.shapes = shape;
    options.shape_count = 1;
    BodyId id = 0;
    Error error;
    REQUIRE(world_add_body(world, &options, &id, &error) == STATUS_OK && id == options.owner);
}

static void *create(const Layout *layout) {
    World *world = world_create();
    Error error;
    REQUIRE(world);
    REQUIRE(world_set_gravity(world, (Vec2){0, (float)layout->gravity}, &error) == STATUS_OK);
    world_allow_sleep(world, false);
    Vec2 corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = (Vec2){(float)layout_corner_x(layout, i), (float)layout_corner_y(layout, i)};
    }
    const ShapeKind walls = layout->wall_count == 4 ? SHAPE_LOOP : SHAPE_CHAIN;
    add(world, layout, &(Thing){0}, &(Shape){.kind = walls, .points = corners, .point_count = 4});
    for (uint32_t i = 0; i < layout->count; i++) {
        const Thing *thing = &layout->things[i];
        const float radius = (float)thing->radius;
        const Shape shape = {.kind = thing->round ? SHAPE_CIRCLE : SHAPE_RECT,
                             .radius = radius,
                             .size = {2 * radius, 2 * radius}};
        add(world, layout, thing, &shape);
    }
    return world;
}

static void step(void *world) {
    StepReport report;
    Error error;
    REQUIRE(world_step(world, shared_scratch(), 1.0f / 60, &report, &error) == STATUS_OK);
}

static Motion motion(const void *world, uint32_t thing) {
    const BodyState state = world_body_state(world, thing + 2);
    return (Motion){state.position.x, state.position.y, state.rotation,
                    state.velocity.x, state.velocity.y, state.spin};
}

static void destroy(void *world) {
    world_destroy(world);
}

const Engine ENGINE_JUGGLER = {"juggler", create, step, motion, destroy};
