// Plain bodies are moved several at a time, and any with a force on it alone. Both must agree.
#include <string.h>

#include "shared/base/random.h"
#include "tests/shared/physics/rig.h"

enum { BODIES = 75 };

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
        for (uint32_t i = 0; i < rig->report.move_count; i++) {
            uint32_t words[sizeof(BodyMove) / sizeof(uint32_t)];
            memcpy(words, &rig->report.moves[i], sizeof words);
            for (size_t word = 0; word < COUNT_OF(words); word++) {
                hash = hash * 31 + words[word];
            }
        }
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

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(plain_bodies_move_as_they_would_one_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
