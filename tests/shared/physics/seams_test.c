// Each floor is flat, so whatever crosses it must behave as it would on one long box.
#include "shared/math/rotation.h"
#include "tests/shared/physics/rig.h"

enum { TILES = 120 };

#define TILE 16.0f

typedef enum { BOXES, ONE_BODY, TRIANGLES, EDGES, CHAIN, FLOOR_KIND_COUNT } FloorKind;

// From the origin along x, with its surface at y = 0, all then turned by `angle`.
static void lay_floor(Rig *rig, FloorKind kind, float angle) {
    Vec2 line[TILES + 1];
    Shape boxes[TILES];
    rig->next.rotation = angle;
    for (int i = 0; i <= TILES; i++) {
        line[i] = (Vec2){(float)i * TILE, 0};
    }
    for (int i = 0; i < TILES; i++) {
        const float x = line[i].x;
        boxes[i] = rig_rect(TILE, TILE);
        boxes[i].center = (Vec2){x + TILE / 2, -TILE / 2};
        const Vec2 corners[] = {{x, 0}, {x + TILE, 0}, {x + TILE, -TILE}};
        if (kind == BOXES) {
            const Vec2 at = rotation_apply(rotation_from_angle(angle), boxes[i].center);
            rig_add_static(rig, rig_rect(TILE, TILE), at.x, at.y);
        } else if (kind == TRIANGLES) {
            rig_add_static(rig, rig_outline(SHAPE_POLYGON, corners, 3), 0, 0);
        } else if (kind == EDGES) {
            rig_add_static(rig, rig_outline(SHAPE_EDGE, line + i, 2), 0, 0);
        }
    }
    if (kind == ONE_BODY) {
        const BodyId id = rig_add_static(rig, boxes[0], 0, 0);
        rig_ok(rig, world_set_shapes(rig->world, id, boxes, TILES, &rig->error));
    } else if (kind == CHAIN) {
        rig_add_static(rig, rig_outline(SHAPE_CHAIN, line, TILES + 1), 0, 0);
    }
}

typedef struct {
    FloorKind floor;
    float angle;
    bool round;
    float speed;
    float drop; // The height that it starts from.
} Crossing;

static void cross(Rig *rig, Crossing crossing) {
    const Rotation turn = rotation_from_angle(crossing.angle);
    rig_reset(rig);
    rig->next.settings.friction = 0;
    rig_ok(rig, world_set_gravity(rig->world, rotation_apply(turn, (Vec2){0, -2000}), &rig->error));
    lay_floor(rig, crossing.floor, crossing.angle);
    const Vec2 start =
        rotation_apply(turn, (Vec2){crossing.speed > 0 ? 21 : 1899, 10 + crossing.drop});
    rig->next.velocity = rotation_apply(turn, (Vec2){crossing.speed, -30 * crossing.drop});
    rig->next.settings.allows_rotation = crossing.drop == 0; // A hard landing rocks a box anywhere.
    const BodyId id =
        rig_add(rig, crossing.round ? rig_circle(10) : rig_rect(20, 20), start.x, start.y);
    for (int tick = 0; tick < 60 && fabsf(crossing.speed) * TICK * (float)tick < 1700; tick++) {
        rig_step(rig, 1);
        const Vec2 velocity = rotation_unapply(turn, rig_state(rig, id).velocity);
        const float height = rotation_unapply(turn, rig_state(rig, id).position).y - 10;
        if (fabsf(velocity.x / crossing.speed - 1) > 0.01f || (tick > 4 && fabsf(height) > 0.3f)) {
            fail_msg("floor %d at %g, round %d, speed %g, drop %g: tick %d, speed %g, height %g",
                     crossing.floor, (double)crossing.angle, crossing.round, (double)crossing.speed,
                     (double)crossing.drop, tick, (double)velocity.x, (double)height);
        }
    }
}

static void cross_every_floor(Rig *rig, float angle, float drop) {
    static const float speeds[] = {25, -170, 600, -2300, 7000};
    for (FloorKind floor = 0; floor < FLOOR_KIND_COUNT; floor++) {
        for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
            cross(rig, (Crossing){floor, angle, i % 2, speeds[i / 2], drop});
        }
    }
}

static void nothing_catches_on_a_floor(void **state) {
    cross_every_floor(*state, 0, 0);
}

static void nothing_catches_on_a_wall_or_a_slope(void **state) {
    cross_every_floor(*state, (float)ELEMENTARY_PI / 2, 0);
    cross_every_floor(*state, 0.5f, 0);
}

static void nothing_catches_as_it_lands(void **state) {
    cross_every_floor(*state, 0, 13);
}

static void a_skidding_disc_rolls_on_at_two_thirds_of_its_speed(void **state) {
    Rig *rig = *state;
    for (FloorKind floor = 0; floor < FLOOR_KIND_COUNT; floor++) {
        rig_reset(rig);
        rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -2000}, &rig->error));
        lay_floor(rig, floor, 0);
        const BodyId disc = rig_add(rig, rig_circle(10), 20, 10);
        rig_launch(rig, disc, 600, 0);
        rig_step(rig, 120);
        assert_near(rig_state(rig, disc).velocity.x, 400, 4);
    }
}

// The raft has the lower owner, and so is the first body of each contact.
static void nothing_catches_on_the_joins_of_a_dynamic_body(void **state) {
    Rig *rig = *state;
    Shape planks[20];
    for (int i = 0; i < 20; i++) {
        planks[i] = rig_rect(TILE, TILE);
        planks[i].center.x = (float)i * TILE;
    }
    rig->next.settings.friction = 0;
    rig_add_floor(rig);
    const BodyId raft = rig_add(rig, planks[0], 0, 8);
    rig_ok(rig, world_set_shapes(rig->world, raft, planks, 20, &rig->error));
    const BodyId ball = rig_add(rig, rig_circle(10), 0, 26);
    rig_launch(rig, ball, 500, 0);
    rig_step(rig, 30);
    assert_near(rig_state(rig, ball).velocity.x, 500, 1);
    assert_near(rig_state(rig, ball).position.y, 26, 0.3);
}

static void a_real_step_still_stops_a_box(void **state) {
    Rig *rig = *state;
    rig->next.settings.friction = 0;
    rig->next.settings.allows_rotation = false;
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -2000}, &rig->error));
    lay_floor(rig, BOXES, 0);
    rig_add_static(rig, rig_rect(TILE, TILE), 208, -7);
    const BodyId box = rig_add(rig, rig_rect(20, 20), 20, 10);
    rig_launch(rig, box, 600, 0);
    rig_step(rig, 60);
    assert_near(rig_state(rig, box).position.x, 190, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(nothing_catches_on_a_floor),
        RIG_TEST(nothing_catches_on_a_wall_or_a_slope),
        RIG_TEST(nothing_catches_as_it_lands),
        RIG_TEST(a_skidding_disc_rolls_on_at_two_thirds_of_its_speed),
        RIG_TEST(nothing_catches_on_the_joins_of_a_dynamic_body),
        RIG_TEST(a_real_step_still_stops_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
