// What a match holds of a map, and how it is saved, copied and shared.
#include <pthread.h>
#include <string.h>

#include "server/sim/clone.h"
#include "shared/base/random.h"
#include "tests/shared/solids/level.h"

// The bottom left corners of all caves are alike.
static Level cave(size_t side) {
    char *picture = calloc(side * (side + 1) + 1, 1);
    assert_that(picture);
    for (size_t up = 0; up < side; up++) {
        Random random = {up};
        char *row = picture + (side - 1 - up) * (side + 1);
        for (size_t x = 0; x < side; x++) {
            const bool is_wall = up % 20 == 0 || x % 20 == 0;
            row[x] = "#/=~i.c                  "[is_wall ? 0 : random_below(&random, 25)];
        }
        row[side] = '\n';
    }
    const Level level = level_from_picture(picture);
    free(picture);
    return level;
}

static Play *populate(const Level *level) {
    Play *play = play_create(level);
    Random random = {1};
    for (int i = 0; i < 24; i++) {
        const Vec2 position = {random_between(&random, 30, 290), random_between(&random, 30, 290)};
        play_add(play, i % 2 ? SHAPE_CIRCLE : SHAPE_RECT, position,
                 (Vec2){i % 3 ? 0 : random_between(&random, -400, 400), 0});
    }
    return play;
}

// Digs and builds, and gives the work that some rays took.
static uint64_t stir(Play *play, uint32_t rounds) {
    uint64_t work = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        Random random = {scene_tick(play->scene)};
        const int32_t x = 1 + (int32_t)random_below(&random, 18);
        const int32_t y = (int32_t)(play->level->map->height - 2 - random_below(&random, 18));
        play_set_tile(play, x, y, (uint32_t)random_below(&random, CORNER + 1));
        play_ticks(play, 3);
        QueryResult result;
        assert_ok(query_ray(body_world(play->scene), (Vec2){(float)x * 16, 300}, (Vec2){150, 0},
                            true, (QueryFilter){0}, &result, &play->error),
                  &play->error);
        work += result.work + result.count;
    }
    return work;
}

static void a_match_holds_and_does_the_same_on_a_map_a_hundred_times_larger(void **state) {
    (void)state;
    size_t bytes[2];
    size_t saved[2];
    uint64_t work[2];
    for (int i = 0; i < 2; i++) {
        Level level = cave(i ? 1000 : 100);
        Play *play = populate(&level);
        work[i] = stir(play, 20);
        const Writer save = play_save(play);
        bytes[i] = scene_bytes(play->scene);
        saved[i] = save.size;
        free(save.bytes);
        play_destroy(play);
        level_destroy(&level);
    }
    assert_in_range(bytes[1], 1, bytes[0] + bytes[0] / 50);
    assert_in_range(saved[1], 1, saved[0] + saved[0] / 20);
    assert_in_range(work[1], 1, work[0] + work[0] / 20);
}

static void a_restored_match_has_the_same_future(void **state) {
    (void)state;
    Level level = cave(21);
    Play *play = populate(&level);
    for (int round = 0; round < 12; round++) {
        play_set_tile(play, round, 20, round % 2 ? ICE : 0);
        const Writer save = play_save(play);
        Status status;
        Play *restored = play_restore(&level, &save, &status);
        assert_ok(status, &restored->error);
        assert_int_equal(play_hash(restored), play_hash(play));
        play->contacts = play->separations = 0;
        assert_int_equal(stir(restored, 15), stir(play, 15));
        assert_int_equal(play_hash(restored), play_hash(play));
        assert_int_equal(restored->contacts, play->contacts);
        assert_int_equal(restored->separations, play->separations);
        free(save.bytes);
        play_destroy(restored);
    }
    const uint64_t before = play_hash(play);
    play_set_tile(play, 20, 0, 0);
    assert_int_not_equal(play_hash(play), before);
    play_destroy(play);
    level_destroy(&level);
}

static void a_save_whose_solids_are_gone_or_that_is_damaged_is_refused(void **state) {
    (void)state;
    Level level = level_from_picture("  \n##\n");
    Level other = level_from_xml("orientation='orthogonal' width='1' height='1'", "");
    Play *play = play_create(&level);
    play_add(play, SHAPE_RECT, (Vec2){16, 22}, (Vec2){0, 0});
    play_set_tile(play, 0, 1, SLOPE);
    play_ticks(play, 3);
    const Writer save = play_save(play);
    Status status;
    Play *restored = play_restore(&other, &save, &status);
    assert_int_equal(status, STATUS_NOT_FOUND);
    assert_contains(restored->error.message, "'walls#1' of the map 'level'");
    play_destroy(restored);
    uint32_t refused = 0;
    for (size_t i = 0; i < save.size; i++) {
        save.bytes[i] ^= 1U << i % 3;
        restored = play_restore(&level, &save, &status);
        save.bytes[i] ^= 1U << i % 3;
        refused += status != STATUS_OK;
        play_ticks(restored, status == STATUS_OK ? 2 : 0);
        play_destroy(restored);
    }
    assert_true(refused > 0);
    free(save.bytes);
    play_destroy(play);
    level_destroy(&other);
    level_destroy(&level);
}

static void a_clone_has_the_changes_so_far_and_then_its_own(void **state) {
    (void)state;
    Level level = level_from_picture("###\n");
    Play *play = play_create(&level);
    play_set_tile(play, 0, 0, 0);
    Cloned nodes[16];
    Clone clone = clone_measure(play->scene, play->map);
    assert_that(clone.counts[CLONED_NODES] <= COUNT_OF(nodes));
    clone.lists[CLONED_NODES] = clone.lists[CLONED_RUNS] = clone.lists[CLONED_JOINTS] = nodes;
    assert_ok(clone_tree(play->scene, play->map, &clone, &play->error), &play->error);
    play_set_tile(play, 1, 0, 0);
    node_remove(play->scene, play->map);
    assert_true(!play_at(play, 8, 8) && play_at(play, 24, 8) && play_at(play, 40, 8));
    play_destroy(play);
    level_destroy(&level);
}

static void *run_match(void *play) {
    stir(play, 30);
    return NULL;
}

static void threads_share_one_map(void **state) {
    (void)state;
    Level level = cave(21);
    Play *plays[] = {populate(&level), populate(&level)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_match, plays[0]), 0);
    run_match(plays[1]);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(play_hash(plays[0]), play_hash(plays[1]));
    play_destroy(plays[0]);
    play_destroy(plays[1]);
    level_destroy(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_holds_and_does_the_same_on_a_map_a_hundred_times_larger),
        cmocka_unit_test(a_restored_match_has_the_same_future),
        cmocka_unit_test(a_save_whose_solids_are_gone_or_that_is_damaged_is_refused),
        cmocka_unit_test(a_clone_has_the_changes_so_far_and_then_its_own),
        cmocka_unit_test(threads_share_one_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
