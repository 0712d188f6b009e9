#include "shared/physics/save.h"

#include <stdlib.h>

#include "tests/shared/physics/rig.h"

static Writer encode(const World *world) {
    Writer writer = writer_growing(1 << 26);
    world_encode(world, &writer);
    assert_false(writer.failed);
    return writer;
}

static World *copy_through_a_save(const World *world, CategoryMap *categories) {
    const Writer saved = encode(world);
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, saved.bytes, saved.size, &failed);
    World *copy = world_create();
    Error error;
    assert_ok(world_decode(copy, &reader, categories, &error), &error);
    reader_free_unpacker(&unpacker);
    free(saved.bytes);
    return copy;
}

static void assert_same(const World *a, const World *b) {
    const Writer first = encode(a);
    const Writer second = encode(b);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.bytes, second.bytes, first.size);
    assert_true(world_hash(a) == world_hash(b));
    free(first.bytes);
    free(second.bytes);
}

// Steps the rig's world and a restored copy side by side.
static void expect_one_future(Rig *rig, int ticks) {
    CategoryMap categories = category_map_unchanged();
    World *copy = copy_through_a_save(rig->world, &categories);
    assert_same(rig->world, copy);
    for (int tick = 0; tick < ticks; tick++) {
        StepReport report;
        rig_ok(rig, world_step(copy, rig->scratch, TICK, &report, &rig->error));
        rig_step(rig, 1);
        assert_int_equal(report.move_count, rig->report.move_count);
        assert_int_equal(report.event_count, rig->report.event_count);
    }
    assert_same(rig->world, copy);
    world_destroy(copy);
}

// The whole scenes take minutes under the sanitizers, so JUGGLER_TEST_WHOLE_SCENES asks for them.
static void each_scene_has_one_future_for_3600_ticks_after_a_save(void **state) {
    const uint32_t most_bodies[SCENE_KIND_COUNT] = {
        [SCENE_ARENA] = 129, [SCENE_DUNGEON] = 1041, [SCENE_PILE] = 41, [SCENE_PYRAMID] = 40};
    for (SceneKind kind = 0; kind < SCENE_KIND_COUNT; kind++) {
        PhysicsScene *scene = scenes_describe(kind, 26, 1);
        if (!getenv("JUGGLER_TEST_WHOLE_SCENES") && scene->body_count > most_bodies[kind]) {
            scene->body_count = most_bodies[kind];
        }
        print_message("%s, %u bodies\n", scene->name, scene->body_count);
        rig_load(*state, scene);
        rig_step(*state, 20);
        expect_one_future(*state, 3600);
    }
}

static void touches_and_what_waits_for_the_next_step_are_kept(void **state) {
    Rig *rig = *state;
    rig->next.settings.category = rig->next.settings.contacts = 1;
    rig_add_floor(rig);
    const Vec2 corners[] = {{-20, -10}, {20, -10}, {0, 15}};
    const BodyId gone = rig_add(rig, rig_circle(10), -100, 10);
    const BodyId wedge = rig_add(rig, rig_outline(SHAPE_POLYGON, corners, 3), 0, 10);
    const BodyId crate = rig_add(rig, rig_rect(20, 20), 100, 10);
    const BodyId wall = rig_add_static(rig, rig_outline(SHAPE_LOOP, corners, 3), 135, 12);
    rig_step(rig, 5);
    assert_true(rig->beginnings >= 3);

    world_remove_body(rig->world, gone);
    rig_add(rig, rig_circle(5), 0, 60); // It takes the slot, so slots and owners now disagree.
    rig_ok(rig, world_apply_force(rig->world, wedge, (Vec2){9e5f, 0}, &(Vec2){0, 20}, &rig->error));
    rig_ok(rig, world_turn_body(rig->world, crate, 0.1f, &rig->error));
    rig_ok(rig, world_move_body(rig->world, wall, (Vec2){125, 12}, 0, &rig->error));
    expect_one_future(rig, 200);
}

static void categories_are_renumbered_and_their_loss_is_noticed(void **state) {
    Rig *rig = *state;
    rig->next.settings.category = 1;
    rig->next.settings.contacts = 1 | 4;
    rig_add(rig, rig_circle(5), 0, 0);
    CategoryMap categories = {.bits = {8}};
    World *copy = copy_through_a_save(rig->world, &categories);
    const BodySettings settings = world_body_settings(copy, 1);
    assert_int_equal(settings.category, 8);
    assert_int_equal(settings.collides, BODY_COLLIDES_ALL);
    assert_int_equal(categories.missing, 4);
    world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_scene_has_one_future_for_3600_ticks_after_a_save),
        RIG_TEST(touches_and_what_waits_for_the_next_step_are_kept),
        RIG_TEST(categories_are_renumbered_and_their_loss_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
