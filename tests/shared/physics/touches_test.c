// Events, and the broad phase behind them.
#include <stdlib.h>

#include "shared/base/random.h"
#include "tests/shared/physics/rig.h"

static void report_everything(Rig *rig) {
    rig->next.settings.category = rig->next.settings.contacts = 1;
}

static void one_bounce_is_one_contact_and_one_separation(void **state) {
    Rig *rig = *state;
    report_everything(rig);
    rig_add_floor(rig);
    rig->next.settings.restitution = 0.8f;
    const BodyId ball = rig_add(rig, rig_circle(16), 7, 16 + 5 * METRE);
    rig_step(rig, 100);
    assert_int_equal(rig->beginnings, 1);
    assert_int_equal(rig->endings, 1);
    const TouchEvent hit = rig->last_beginning;
    assert_true(hit.owner_a == 1 && hit.owner_b == 2);
    assert_near(hit.point.x, 7, 0.01);
    assert_near(hit.point.y, 0, 0.05);
    assert_near(hit.normal.y, 1, 1e-6);
    assert_near(hit.impulse / world_body_mass(rig->world, ball).mass, 1.8 * 10 * METRE, 1);
}

static void a_body_of_several_shapes_lands_once_and_its_removal_is_silent(void **state) {
    Rig *rig = *state;
    report_everything(rig);
    rig_add_floor(rig);
    const BodyId cart = rig_add(rig, rig_circle(1), 0, 50);
    const Shape wheels[] = {{.kind = SHAPE_CIRCLE, .radius = 8, .center = {-20, 0}},
                            {.kind = SHAPE_CIRCLE, .radius = 8, .center = {20, 0}}};
    rig_ok(rig, world_set_shapes(rig->world, cart, wheels, 2, &rig->error));
    rig_step(rig, 120);
    assert_near(rig_state(rig, cart).position.y, 8, 0.05);
    assert_true(rig->last_beginning.impulse > 0);
    world_remove_body(rig->world, cart);
    rig_step(rig, 2);
    assert_int_equal(rig->beginnings, 1);
    assert_int_equal(rig->endings, 0);
}

static void a_carried_ship_touches_a_static_coin_in_the_step_that_it_arrives(void **state) {
    Rig *rig = *state;
    rig->next.settings.category = 2;
    rig_add_static(rig, rig_circle(10), 100, 0);
    rig->next.settings.category = 1;
    rig->next.settings.contacts = 2;
    const BodyId ship = rig_add_static(rig, rig_rect(20, 20), 0, 0);
    for (int x = 3; x < 200; x += 3) {
        rig_ok(rig, world_move_body(rig->world, ship, (Vec2){(float)x, 0}, 0, &rig->error));
        rig_step(rig, 1);
        assert_int_equal(rig->beginnings, x >= 80);
        assert_int_equal(rig->endings, x > 120);
    }
    assert_true(rig->last_beginning.impulse == 0);
}

static void edges_never_meet_edges(void **state) {
    Rig *rig = *state;
    report_everything(rig);
    rig_add(rig, rig_outline(SHAPE_EDGE, (Vec2[]){{-9, 0}, {9, 0}}, 2), 0, 0);
    rig_add(rig, rig_outline(SHAPE_EDGE, (Vec2[]){{0, -9}, {0, 9}}, 2), 0, 0);
    rig_step(rig, 2);
    assert_int_equal(rig->beginnings, 0);
    rig_add_static(rig, rig_circle(1), 0, 0);
    rig_step(rig, 50);
    assert_int_equal(rig->beginnings, 2);
    assert_int_equal(rig->endings, 0);
}

static void a_new_body_of_the_same_owner_touches_anew(void **state) {
    Rig *rig = *state;
    report_everything(rig);
    rig_add_static(rig, rig_circle(10), 0, 0);
    const BodyId first = rig_add_static(rig, rig_circle(10), 5, 0);
    rig_step(rig, 3);
    world_remove_body(rig->world, first);
    rig->last_owner--;
    rig_add_static(rig, rig_rect(10, 10), 5, 0);
    rig_step(rig, 3);
    assert_int_equal(rig->beginnings, 2);
    assert_int_equal(rig->endings, 0);
}

// Circles and upright boxes, both as a box with rounded corners.
typedef struct {
    BodyId id;
    Vec2 half;
    float radius;
} Ghost;

typedef struct {
    uint32_t count;
    Vec2 size;
    float outlier; // One body in fifty is this far to the side.
} Crowd;

static Vec2 somewhere(const Crowd *crowd, Random *random) {
    const float shift = random_below(random, 50) == 0 ? crowd->outlier : 0;
    const float x = random_between(random, 0, crowd->size.x);
    return (Vec2){x + shift, random_between(random, 0, crowd->size.y) - shift};
}

static Ghost add_ghost(Rig *rig, const Crowd *crowd, Random *random) {
    const float longest = random_below(random, 40) == 0 ? 400 : 20;
    const Vec2 half = {random_between(random, 1, longest), random_between(random, 1, longest)};
    const bool round = random_below(random, 2);
    rig->next.settings.dynamic = random_below(random, 3);
    rig->next.velocity = (Vec2){0, 0};
    if (rig->next.settings.dynamic) {
        rig->next.velocity =
            (Vec2){random_between(random, -300, 300), random_between(random, -300, 300)};
    }
    const Vec2 at = somewhere(crowd, random);
    const BodyId id =
        rig_add(rig, round ? rig_circle(half.x) : rig_rect(2 * half.x, 2 * half.y), at.x, at.y);
    return round ? (Ghost){.id = id, .radius = half.x} : (Ghost){.id = id, .half = half};
}

static void compare_with_every_pair(const Rig *rig, const Ghost *ghosts, uint32_t count,
                                    const bool *touching, uint32_t stride) {
    Vec2 *places = calloc(count, sizeof *places);
    uint32_t *owners = calloc(count, sizeof *owners);
    assert_that(places && owners);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = rig_state(rig, ghosts[i].id).position;
        owners[i] = world_body_owner(rig->world, ghosts[i].id);
        for (uint32_t j = 0; j < i; j++) {
            const float x = fabsf(places[i].x - places[j].x) - ghosts[i].half.x - ghosts[j].half.x;
            const float y = fabsf(places[i].y - places[j].y) - ghosts[i].half.y - ghosts[j].half.y;
            const float apart = x > 0 && y > 0 ? sqrtf(x * x + y * y) : (x > y ? x : y);
            const float gap = apart - ghosts[i].radius - ghosts[j].radius;
            if (fabsf(gap) > 0.05f && touching[owners[i] * stride + owners[j]] != (gap < 0)) {
                fail_msg("owners %u and %u have a gap of %g", owners[i], owners[j], gap);
            }
        }
    }
    free(places);
    free(owners);
}

static void follow_events(const Rig *rig, bool *touching, uint32_t stride) {
    uint32_t last = 0;
    for (uint32_t i = 0; i < rig->report.event_count; i++) {
        const TouchEvent *event = &rig->report.events[i];
        const uint32_t at = event->owner_a * stride + event->owner_b;
        assert_true(event->owner_a < event->owner_b && at > last && touching[at] != event->began);
        touching[at] = touching[event->owner_b * stride + event->owner_a] = event->began;
        last = at;
    }
}

static void the_broad_phase_agrees_with_testing_every_pair(void **state) {
    enum { TICKS = 25, CHANGES = 6 };
    const Crowd crowds[] = {{5, {60, 60}, 0},      {150, {1600, 900}, 0},  {300, {40, 9000}, 0},
                            {300, {90000, 30}, 0}, {900, {1500, 1500}, 0}, {900, {900, 900}, 9e4f}};
    Rig *rig = *state;
    for (size_t seed = 0; seed < COUNT_OF(crowds); seed++) {
        const Crowd *crowd = &crowds[seed];
        Random random = {seed};
        rig_reset(rig);
        report_everything(rig);
        rig->next.settings.collides = 0;
        const uint32_t stride = crowd->count + TICKS * CHANGES + 1;
        bool *touching = calloc(stride, stride);
        Ghost *ghosts = calloc(crowd->count, sizeof *ghosts);
        assert_that(touching && ghosts);
        for (uint32_t i = 0; i < crowd->count; i++) {
            ghosts[i] = add_ghost(rig, crowd, &random);
        }
        for (int tick = 0; tick < TICKS; tick++) {
            for (int change = 0; change < CHANGES; change++) {
                Ghost *ghost = &ghosts[random_below(&random, crowd->count)];
                if (change % 2) {
                    rig_ok(rig, world_place_body(rig->world, ghost->id, somewhere(crowd, &random),
                                                 0, &rig->error));
                } else {
                    world_remove_body(rig->world, ghost->id);
                    *ghost = add_ghost(rig, crowd, &random);
                }
            }
            rig_step(rig, 1);
            follow_events(rig, touching, stride);
            compare_with_every_pair(rig, ghosts, crowd->count, touching, stride);
        }
        assert_true(rig->beginnings > 0 && rig->endings > 0);
        free(touching);
        free(ghosts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(one_bounce_is_one_contact_and_one_separation),
        RIG_TEST(a_body_of_several_shapes_lands_once_and_its_removal_is_silent),
        RIG_TEST(a_carried_ship_touches_a_static_coin_in_the_step_that_it_arrives),
        RIG_TEST(edges_never_meet_edges),
        RIG_TEST(a_new_body_of_the_same_owner_touches_anew),
        RIG_TEST(the_broad_phase_agrees_with_testing_every_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
