// Joints in saves and hashes.
#include <stdlib.h>

#include "shared/physics/save.h"
#include "tests/shared/physics/joint_rig.h"

// A chain with every kind of joint, in reused slots and with a removed joint still on its lists.
static JointId build_machine(Rig *rig) {
    const BodyId spare = rig_add(rig, rig_circle(1), 0, 0);
    rig_add_floor(rig);
    BodyId last = 0;
    JointId joint = 0;
    for (int i = 0; i < 10; i++) {
        const float x = 20 * (float)i;
        const BodyId link = rig_add(rig, rig_rect(24, 6), x + 10, 60);
        JointOptions options = rig_joint(rig, (JointKind)(i % JOINT_KIND_COUNT), link, last,
                                         (Vec2){x + 1, 60}, (Vec2){x, 60});
        options.settings.has_motor = i > 4;
        options.settings.motor_speed = 1;
        options.settings.min = 0;
        options.settings.max = 4;
        joint = rig_join(rig, options);
        last = link;
        if (i == 3) {
            world_remove_body(rig->world, spare);
        }
    }
    rig_step(rig, 25);
    world_remove_joint(rig->world, rig_pin(rig, last, 0, 0, 0));
    return joint;
}

// NULL if the bytes are refused.
static World *decode(const Writer *saved) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, saved->bytes, saved->size, &failed);
    CategoryMap categories = category_map_unchanged();
    World *world = world_create();
    Error error;
    if (world_decode(world, &reader, &categories, &error) != STATUS_OK) {
        world_destroy(world);
        world = NULL;
    }
    reader_free_unpacker(&unpacker);
    return world;
}

static void a_restored_machine_has_the_same_future_and_the_same_ids(void **state) {
    Rig *rig = *state;
    const JointId last = build_machine(rig);
    Writer saved = writer_growing(1 << 20);
    world_encode(rig->world, &saved);
    World *copy = decode(&saved);
    assert_that(copy);
    assert_true(world_has_joint(copy, last) && !world_has_joint(copy, last + 1));
    for (int tick = 0; tick < 600; tick++) {
        assert_int_equal(world_hash(copy), world_hash(rig->world));
        rig_ok(rig, world_step(copy, rig->scratch, TICK, &rig->report, &rig->error));
        rig_step(rig, 1);
    }
    JointSettings settings = world_joint_settings(copy, last);
    settings.max = 5;
    rig_ok(rig, world_set_joint(copy, last, &settings, &rig->error));
    assert_int_not_equal(world_hash(copy), world_hash(rig->world));
    world_destroy(copy);
    free(saved.bytes);
}

static void a_damaged_save_is_refused_or_can_be_stepped(void **state) {
    Rig *rig = *state;
    build_machine(rig);
    Writer saved = writer_growing(1 << 20);
    world_encode(rig->world, &saved);
    int refusals = 0;
    int steps = 0;
    for (size_t at = saved.size / 2; at < saved.size; at++) {
        const uint8_t flip = (uint8_t)(at % 2 ? 0x40 : 0x03);
        saved.bytes[at] ^= flip;
        World *world = decode(&saved);
        refusals += !world;
        steps +=
            world && world_step(world, rig->scratch, TICK, &rig->report, &rig->error) == STATUS_OK;
        world_destroy(world);
        saved.bytes[at] ^= flip;
    }
    assert_true(refusals > 0 && steps > 0);
    free(saved.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_restored_machine_has_the_same_future_and_the_same_ids),
        RIG_TEST(a_damaged_save_is_refused_or_can_be_stepped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
