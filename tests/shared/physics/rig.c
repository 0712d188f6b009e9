#include "tests/shared/physics/rig.h"

#include <stdlib.h>

int rig_setup(void **state) {
    Rig *rig = calloc(1, sizeof *rig);
    assert_that(rig);
    rig->scratch = world_scratch_create();
    rig_reset(rig);
    *state = rig;
    return 0;
}

int rig_teardown(void **state) {
    Rig *rig = *state;
    world_destroy(rig->world);
    world_scratch_destroy(rig->scratch);
    free(rig);
    return 0;
}

void rig_reset(Rig *rig) {
    world_destroy(rig->world);
    *rig = (Rig){.world = world_create(), .scratch = rig->scratch, .next = world_default_body()};
    assert_that(rig->world && rig->scratch);
}

void rig_load(Rig *rig, PhysicsScene *scene) {
    rig_reset(rig);
    world_destroy(rig->world);
    rig->world = scenes_build(scene);
    rig->last_owner = scene->body_count;
    free(scene);
}

Shape rig_circle(float radius) {
    return (Shape){.kind = SHAPE_CIRCLE, .radius = radius};
}

Shape rig_rect(float width, float height) {
    return (Shape){.kind = SHAPE_RECT, .size = {width, height}};
}

Shape rig_outline(ShapeKind kind, const Vec2 *points, uint32_t count) {
    return (Shape){.kind = kind, .points = points, .point_count = count};
}

BodyId rig_add(Rig *rig, Shape shape, float x, float y) {
    BodyOptions options = rig->next;
    options.owner = ++rig->last_owner;
    options.position = (Vec2){x, y};
    options.shapes = &shape;
    options.shape_count = 1;
    BodyId id;
    rig_ok(rig, world_add_body(rig->world, &options, &id, &rig->error));
    return id;
}

BodyId rig_add_static(Rig *rig, Shape shape, float x, float y) {
    const bool dynamic = rig->next.settings.dynamic;
    rig->next.settings.dynamic = false;
    const BodyId id = rig_add(rig, shape, x, y);
    rig->next.settings.dynamic = dynamic;
    return id;
}

BodyId rig_add_floor(Rig *rig) {
    static const Vec2 ends[] = {{-2000, 0}, {2000, 0}};
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -10 * METRE}, &rig->error));
    return rig_add(rig, rig_outline(SHAPE_EDGE, ends, 2), 0, 0);
}

void rig_launch(Rig *rig, BodyId id, float vx, float vy) {
    rig_ok(rig, world_set_velocity(rig->world, id, (Vec2){vx, vy}, &rig->error));
}

void rig_step(Rig *rig, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        rig_ok(rig, world_step(rig->world, rig->scratch, TICK, &rig->report, &rig->error));
        for (uint32_t i = 0; i < rig->report.event_count; i++) {
            const TouchEvent *event = &rig->report.events[i];
            rig->beginnings += event->began;
            rig->endings += !event->began;
            rig->last_beginning = event->began ? *event : rig->last_beginning;
        }
    }
}

BodyState rig_state(const Rig *rig, BodyId id) {
    return world_body_state(rig->world, id);
}
