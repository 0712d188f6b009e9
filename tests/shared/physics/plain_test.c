// Circles and boxes are moved, and their contacts found, several at a time or one at a time.
// Both ways must give the same bits.
#include "shared/base/hash.h"
#include "shared/base/random.h"
#include "tests/shared/physics/rig.h"

enum { BODIES = 75 };

static uint64_t fold(uint64_t hash, Vec2 value) {
    const float both_zeros_alike[] = {value.x + 0.0f, value.y + 0.0f};
    return hash_add_bytes(hash, both_zeros_alike, sizeof both_zeros_alike);
}

static void add_any_body(Rig *rig, Random *random, int index) {
    BodyOptions *next = &rig->next;
    *next = world_default_body();
    next->velocity = (Vec2){random_between(random, -200, 200), random_between(random, -200, 200)};
    next->spin = random_below(random, 3) ? random_between(random, -20, 20) : 0;
    next->rotation = random_between(random, -1, 1) * (random_below(random, 8) ? 50 : 2e6f);
    next->settings.restitution = random_between(random, 0, 1);
    next->settings.max_speed = random_below(random, 2) ? random_between(random, 0, 200) : INFINITY;
    next->settings.linear_damping = random_below(random, 4) ? 0 : random_between(random, 0, 60);
    next->settings.angular_damping = random_below(random, 4) ? 0 : random_between(random, 0, 60);
    next->settings.affected_by_gravity = random_below(random, 2);
    next->settings.dynamic = random_below(random, 16) > 0;
    Shape shape = random_below(random, 2) ? rig_circle(9) : rig_rect(22, 10);
    shape.center.x = random_below(random, 16) ? 0 : 4;
    const int row = index / 15;
    rig_add(rig, shape, 40.0f * (index % 15), 40 + 40.0f * row);
}

// Of every move that was reported, and of the world at the end.
static uint64_t hash_of_a_scramble(Rig *rig, uint64_t seed, bool one_at_a_time) {
    Random random = {seed};
    rig_reset(rig);
    world_allow_sleep(rig->world, false); // A force would keep a body awake.
    rig_add_floor(rig);
    for (int i = 0; i < BODIES; i++) {
        add_any_body(rig, &random, i);
    }
    uint64_t hash = 0;
    for (int tick = 0; tick < 60; tick++) {
        for (BodyId id = 1; one_at_a_time && id <= rig->last_owner; id++) {
            rig_ok(rig, world_apply_torque(rig->world, id, 0, &rig->error));
        }
        rig_step(rig, 1);
        hash = hash_add_bytes(hash, rig->report.moves, rig->report.move_count * sizeof(BodyMove));
    }
    return hash ^ world_hash(rig->world);
}

static void plain_bodies_move_as_they_would_one_at_a_time(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        if (seed == 4) {
            world_scratch_use_narrow_vectors(rig->scratch);
        }
        assert_int_equal(hash_of_a_scramble(rig, seed, false), hash_of_a_scramble(rig, seed, true));
    }
}

// Of a few bodies that tumble into a bin. Bystanders, far away, only add to the world's pairs.
static uint64_t hash_of_a_few(Rig *rig, uint64_t seed, int bystanders) {
    enum { FEW = 6 };
    Random random = {seed};
    rig_reset(rig);
    world_allow_sleep(rig->world, false);
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -10 * METRE}, &rig->error));
    for (int i = 0; i < FEW; i++) {
        rig->next.rotation = random_below(&random, 2) ? random_between(&random, 0, 6) : 0;
        rig->next.settings.restitution = random_between(&random, 0, 0.5f);
        rig->next.settings.allows_rotation = random_below(&random, 4) > 0;
        rig->next.settings.category = 1U << random_below(&random, 2);
        rig->next.settings.collides = random_below(&random, 4) ? BODY_COLLIDES_ALL : 1;
        rig->next.settings.contacts = 3;
        const float size = random_between(&random, 8, 20);
        const Shape shape = random_below(&random, 3) ? rig_rect(size, 14) : rig_circle(size / 2);
        rig_add(rig, shape, random_between(&random, -9, 9), 20 + 25.0f * i);
    }
    rig->next = world_default_body();
    rig_add_static(rig, rig_rect(4000, 20), 0, -10);
    for (int i = 0; i < bystanders; i++) {
        rig_add(rig, rig_rect(10, 10), 1000 + 20.0f * i, 5);
    }
    uint64_t hash = 0;
    for (int tick = 0; tick < 90; tick++) {
        rig_step(rig, 1);
        for (BodyId id = 1; id <= FEW; id++) {
            const BodyState body = rig_state(rig, id);
            hash = fold(fold(hash, body.position), body.velocity);
            hash = fold(hash, (Vec2){body.rotation, body.spin});
        }
        for (uint32_t i = 0; i < rig->report.event_count; i++) {
            hash = fold(fold(hash, rig->report.events[i].point), rig->report.events[i].normal);
        }
    }
    return hash;
}

static void contacts_in_a_crowded_world_are_those_of_an_empty_one(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 0; seed < 24; seed++) {
        if (seed == 16) {
            world_scratch_use_narrow_vectors(rig->scratch);
        }
        assert_int_equal(hash_of_a_few(rig, seed, 0), hash_of_a_few(rig, seed, 40));
    }
    assert_true(rig->beginnings > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(plain_bodies_move_as_they_would_one_at_a_time),
        RIG_TEST(contacts_in_a_crowded_world_are_those_of_an_empty_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
