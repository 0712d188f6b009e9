// Chipmunk with its default settings, which are meant for pixels.
#include <chipmunk/chipmunk.h>
#include <stdlib.h>

#include "shared/base/error.h"
#include "tests/bench/physics/engine.h"

typedef struct {
    cpSpace *space;
    uint32_t shape_count;
    cpShape *shapes[]; // The things, and then the walls.
} Space;

// Chipmunk multiplies the coefficients of a pair.
static void add_shape(Space *space, const Layout *layout, cpShape *shape) {
    cpShapeSetFriction(shape, sqrt(layout->friction));
    cpShapeSetElasticity(shape, sqrt(layout->restitution));
    space->shapes[space->shape_count++] = cpSpaceAddShape(space->space, shape);
}

static void add_thing(Space *space, const Layout *layout, const Thing *thing) {
    cpBody *body =
        cpSpaceAddBody(space->space, thing->dynamic ? cpBodyNew(0, 0) : cpBodyNewStatic());
    cpBodySetPosition(body, cpv(thing->start.x, thing->start.y));
    cpShape *shape = thing->round ? cpCircleShapeNew(body, thing->radius, cpvzero)
                                  : cpBoxShapeNew(body, 2 * thing->radius, 2 * thing->radius, 0);
    add_shape(space, layout, shape);
    if (thing->dynamic) {
        cpShapeSetDensity(shape, 1);
        cpBodySetVelocity(body, cpv(thing->start.vx, thing->start.vy));
    }
}

static void *create(const Layout *layout) {
    Space *space = calloc(1, sizeof *space + (layout->count + 4) * sizeof *space->shapes);
    REQUIRE(space);
    space->space = cpSpaceNew();
    cpSpaceSetGravity(space->space, cpv(0, layout->gravity));
    for (uint32_t i = 0; i < layout->count; i++) {
        add_thing(space, layout, &layout->things[i]);
    }
    for (int i = 0; i < layout->wall_count; i++) {
        const cpVect from = cpv(layout_corner_x(layout, i), layout_corner_y(layout, i));
        const cpVect to = cpv(layout_corner_x(layout, i + 1), layout_corner_y(layout, i + 1));
        add_shape(space, layout,
                  cpSegmentShapeNew(cpSpaceGetStaticBody(space->space), from, to, 0));
    }
    return space;
}

static void step(void *world) {
    cpSpaceStep(((Space *)world)->space, 1.0 / 60);
}

static Motion motion(const void *world, uint32_t thing) {
    const cpBody *body = cpShapeGetBody(((const Space *)world)->shapes[thing]);
    const cpVect position = cpBodyGetPosition(body);
    const cpVect velocity = cpBodyGetVelocity(body);
    return (Motion){position.x, position.y, cpBodyGetAngle(body),
                    velocity.x, velocity.y, cpBodyGetAngularVelocity(body)};
}

static void destroy(void *world) {
    Space *space = world;
    const cpBody *walls = cpSpaceGetStaticBody(space->space);
    cpSpaceFree(space->space);
    for (uint32_t i = 0; i < space->shape_count; i++) {
        cpBody *body = cpShapeGetBody(space->shapes[i]);
        cpShapeFree(space->shapes[i]);
        if (body != walls) {
            cpBodyFree(body);
        }
    }
    free(space);
}

const Engine ENGINE_CHIPMUNK = {"chipmunk", create, step, motion, destroy};
