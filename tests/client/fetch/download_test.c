#include <stdio.h>
#include <sys/stat.h>
#include <utime.h>

#include "shared/content/disk.h"
#include "tests/client/fetch/depot.h"
#include "tests/support/testing.h"

enum { BIG = 700000, UNIT = 40960 };

static void publish_one(Depot *depot, size_t size, uint64_t seed) {
    depot_write(depot, "big.png", size, seed);
    depot_publish(depot);
}

typedef struct {
    const Depot *depot;
    void (*act)(const char *path);
    uint64_t bytes;
} Walk;

static bool visit_stored(void *context, const char *name) {
    Walk *walk = context;
    const ScratchPath path = scratch_path(&walk->depot->cache, name);
    DiskEntry entry;
    if (strlen(name) >= 64 && disk_examine(path.text, &entry) == 0) {
        walk->bytes += entry.size;
        if (walk->act) {
            walk->act(path.text);
        }
    }
    return true;
}

// Gives the bytes of the downloads in the cache, whole or not.
static uint64_t walk_cache(const Depot *depot, void (*act)(const char *path)) {
    Walk walk = {.depot = depot, .act = act};
    assert_int_equal(disk_list(depot->cache.text, visit_stored, &walk), 0);
    return walk.bytes;
}

static void spoil(const char *path) {
    FILE *file = fopen(path, "r+b");
    assert_that(file);
    fputs("spoilt", file);
    fclose(file);
}

static void age(const char *path) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(utime(path, &(struct utimbuf){facts.st_mtime - 60, facts.st_mtime - 60}), 0);
}

static void a_game_arrives_whole_over_a_poor_network_and_only_once(void **state) {
    Depot *depot = *state;
    network_set_conditions(depot->network, (NetworkConditions){0.15, 0.03, 0.3, 0.05});
    uint64_t total = BIG + 5000;
    for (int i = 0; i < 200; i++) { // The first is empty, and some end just where a chunk does.
        char name[64];
        snprintf(name, sizeof name, "art/Caf\xC3\xA9 %d/tile %d.PNG", i % 3, i);
        depot_write(depot, name, (size_t)i * 16, 100 + (uint64_t)i);
        total += (uint64_t)i * 16;
    }
    depot_write(depot, "twin.ogg", 5000, 2);
    depot_write(depot, "sounds/other twin.wav", 5000, 2);
    publish_one(depot, BIG, 1);

    assert_int_equal(depot_expect_game(depot, depot_visit(depot, (FetchOptions){0})), total);
    assert_int_equal(depot_expect_game(depot, depot_visit(depot, (FetchOptions){0})), 0);
    depot_write(depot, "twin.ogg", 3000, 3);
    depot_publish(depot);
    assert_int_equal(depot_expect_game(depot, depot_visit(depot, (FetchOptions){0})), 3000);
}

static void files_at_hand_are_used_only_if_their_bytes_are_right(void **state) {
    Depot *depot = *state;
    Folder *local;
    Error error;
    depot_write(depot, "small.svg", 900, 2);
    publish_one(depot, BIG, 1);
    assert_ok(folder_open(depot->game.text, &local, &error), &error);
    assert_int_equal(depot_expect_game(depot, depot_visit(depot, (FetchOptions){.local = local})),
                     0);
    assert_false(disk_is(depot->cache.text, DISK_FOLDER));

    depot_write(depot, "small.svg", 900, 3); // The server keeps the old one.
    Customer *customer = depot_visit(depot, (FetchOptions){.local = local});
    const Folder *fetched;
    assert_ok(depot_finish(depot, customer, &fetched, &error), &error);
    depot_write(depot, "small.svg", 900, 2);
    assert_int_equal(depot_expect_game(depot, customer), 900);
    folder_close(local);
}

static void a_bundled_game_is_not_downloaded(void **state) {
    Depot *depot = *state;
    Folder *arena;
    const Folder *fetched;
    Error error;
    assert_ok(folder_open_game("arena", &arena, &error), &error);
    assert_ok(parcel_create(arena, &depot->parcel, &error), &error);
    folder_close(arena);

    Customer *customer = depot_visit(depot, (FetchOptions){.game = "arena"});
    assert_ok(depot_finish(depot, customer, &fetched, &error), &error);
    assert_int_equal(depot_progress(customer).bytes_received, 0);
    assert_non_null(folder_find(fetched, "BALL.svg"));
    assert_null(folder_find(fetched, "game.lua"));
}

static void no_byte_is_fetched_twice_across_a_reconnect_or_a_restart(void **state) {
    Depot *depot = *state;
    network_set_conditions(depot->network, (NetworkConditions){.round_trip_seconds = 0.1});
    publish_one(depot, BIG, 1);
    Customer *first = depot_visit(depot, (FetchOptions){0});
    depot_run_until_received(depot, first, 50000);
    depot_reconnect(depot, first);
    depot_run_until_received(depot, first, 200000);
    intake_resume(first->intake); // On the same connection, with chunks on their way.
    depot_run_until_received(depot, first, 350000);
    const uint64_t received = depot_progress(first).bytes_received;
    depot_leave(first);

    assert_int_equal(depot_expect_game(depot, depot_visit(depot, (FetchOptions){0})),
                     BIG - received);
}

static void what_was_spoilt_on_the_disk_is_fetched_again(void **state) {
    Depot *depot = *state;
    publish_one(depot, BIG, 1);
    Customer *customer = depot_visit(depot, (FetchOptions){0});
    depot_run_until_received(depot, customer, 50000);
    depot_leave(customer);
    walk_cache(depot, spoil);
    assert_true(depot_expect_game(depot, depot_visit(depot, (FetchOptions){0})) > BIG);

    walk_cache(depot, spoil);
    assert_int_equal(depot_expect_game(depot, depot_visit(depot, (FetchOptions){0})), BIG);
}

static void a_download_follows_a_game_that_changes_meanwhile(void **state) {
    Depot *depot = *state;
    publish_one(depot, BIG, 1);
    Customer *customer = depot_visit(depot, (FetchOptions){0});
    depot_run_until_received(depot, customer, 50000);
    publish_one(depot, BIG / 2, 2);
    depot_expect_game(depot, customer);
    assert_int_equal(depot_progress(customer).bytes_total, BIG / 2);
}

static void clients_on_threads_share_a_cache_at_once(void **state) {
    Depot *depot = *state;
    depot_write(depot, "small.svg", 900, 2);
    publish_one(depot, BIG, 1);
    for (int i = 0; i < 3; i++) {
        depot_visit_threaded(depot, (FetchOptions){0});
    }
    Customer *quitter = depot_visit_threaded(depot, (FetchOptions){0});
    depot_run_until_received(depot, &depot->customers[0], 1);
    depot_reconnect(depot, &depot->customers[0]);
    depot_leave(quitter);
    for (int i = 0; i < 3; i++) {
        depot_expect_game(depot, &depot->customers[i]);
    }
}

// Plays the game of that seed with room for three, and gives the bytes that it took.
static uint64_t play(Depot *depot, uint64_t seed) {
    publish_one(depot, UNIT, seed);
    Customer *customer = depot_visit(depot, (FetchOptions){.cache_bytes_max = 3ULL * UNIT});
    const uint64_t received = depot_expect_game(depot, customer);
    depot_leave(customer);
    assert_true(walk_cache(depot, age) <= 3ULL * UNIT);
    return received;
}

static void the_cap_evicts_what_was_used_longest_ago(void **state) {
    Depot *depot = *state;
    const ScratchPath stranger = scratch_write(&depot->cache, "notes.txt", "not the cache's");
    for (uint64_t seed = 1; seed <= 3; seed++) {
        assert_int_equal(play(depot, seed), UNIT);
    }
    assert_int_equal(play(depot, 1), 0);
    assert_int_equal(play(depot, 4), UNIT);
    assert_int_equal(play(depot, 1), 0);
    assert_int_equal(play(depot, 3), 0);
    assert_int_equal(play(depot, 2), UNIT);
    assert_true(disk_is(stranger.text, DISK_FILE));
}

static void a_game_that_is_being_played_is_never_evicted(void **state) {
    Depot *depot = *state;
    publish_one(depot, UNIT, 1);
    Customer *player = depot_visit(depot, (FetchOptions){0});
    depot_expect_game(depot, player);
    for (uint64_t seed = 2; seed <= 5; seed++) {
        play(depot, seed);
    }
    const Folder *folder;
    Error error;
    publish_one(depot, 3ULL * UNIT, 6);
    Customer *crowded = depot_visit(depot, (FetchOptions){.cache_bytes_max = 3ULL * UNIT});
    assert_int_equal(depot_finish(depot, crowded, &folder, &error), STATUS_FULL);
    assert_contains(error.message, "any others being played");

    depot_write(depot, "big.png", UNIT, 1);
    depot_expect_game(depot, player);
}

static void a_cache_that_cannot_be_made_is_named_with_the_remedy(void **state) {
    Depot *depot = *state;
    const Folder *folder;
    Error error;
    scratch_write(&depot->root, "cache", "a file in its way");
    publish_one(depot, UNIT, 1);
    assert_int_equal(depot_finish(depot, depot_visit(depot, (FetchOptions){0}), &folder, &error),
                     STATUS_SYSTEM);
    assert_contains(error.message, "cache/of mine: cannot keep downloads there");
    assert_contains(error.message, "JUGGLER_CACHE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEPOT_TEST(a_game_arrives_whole_over_a_poor_network_and_only_once),
        DEPOT_TEST(files_at_hand_are_used_only_if_their_bytes_are_right),
        DEPOT_TEST(a_bundled_game_is_not_downloaded),
        DEPOT_TEST(no_byte_is_fetched_twice_across_a_reconnect_or_a_restart),
        DEPOT_TEST(what_was_spoilt_on_the_disk_is_fetched_again),
        DEPOT_TEST(a_download_follows_a_game_that_changes_meanwhile),
        DEPOT_TEST(clients_on_threads_share_a_cache_at_once),
        DEPOT_TEST(the_cap_evicts_what_was_used_longest_ago),
        DEPOT_TEST(a_game_that_is_being_played_is_never_evicted),
        DEPOT_TEST(a_cache_that_cannot_be_made_is_named_with_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
