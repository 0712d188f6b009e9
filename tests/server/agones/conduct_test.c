#include "server/agones/conduct.h"

#include <stdio.h>
#include <string.h>

#include "server/agones/ledger.h"
#include "server/cluster/occupancy.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

enum { IDLE_SECONDS = 60, CAPACITY = 4, STEPS_PER_SECOND = 8 };

// A server and a model of Agones, on a virtual clock.
typedef struct {
    Conduct *conduct;
    double now;
    Tenants tenants;
    Vitals vitals;
    Sighting cluster;
    char seats[1024];
    bool loses_writes, is_blind;
    int pings, chores[CHORE_REMOVE + 1];
} Bench;

static int set_up(void **state) {
    Bench *bench = *state = calloc(1, sizeof *bench);
    assert_that(bench);
    *bench = (Bench){.now = 1000,
                     .vitals = {.tenants = &bench->tenants, .is_healthy = true},
                     .cluster = {.name = "arena-1", .capacity = CAPACITY}};
    Error error;
    return conduct_create(&(ConductOptions){IDLE_SECONDS, NULL}, &bench->conduct, &error);
}

static int tear_down(void **state) {
    Bench *bench = *state;
    conduct_destroy(bench->conduct);
    array_free(&bench->tenants);
    sighting_free(&bench->cluster);
    free(bench);
    return 0;
}

static MatchValue *listed(Bench *bench, const char *value) {
    for (uint32_t i = 0; i < bench->cluster.values.count; i++) {
        if (strcmp(bench->cluster.values.items[i].text, value) == 0) {
            return &bench->cluster.values.items[i];
        }
    }
    return NULL;
}

static void list(Bench *bench, const char *text) {
    MatchValue value;
    snprintf(value.text, sizeof value.text, "%s", text);
    assert_null(listed(bench, text));
    assert_true(bench->cluster.values.count < CAPACITY);
    assert_true(array_push(&bench->cluster.values, value));
}

static void allocate(Bench *bench, const char *value) {
    list(bench, value);
    bench->cluster.state = SIGHTING_ALLOCATED;
}

static void host(Bench *bench, const char *value) {
    Tenant tenant = {.game = "arena", .players = 1, .max_players = 8};
    snprintf(tenant.value, sizeof tenant.value, "%s", value);
    assert_true(array_push(&bench->tenants, tenant));
}

static void apply(Bench *bench, const Chore *chore) {
    Sighting *cluster = &bench->cluster;
    switch (chore->kind) {
    case CHORE_READY:
        cluster->state = SIGHTING_READY;
        break;
    case CHORE_ALLOCATE:
        cluster->state = SIGHTING_ALLOCATED;
        break;
    case CHORE_SHUT_DOWN:
        cluster->state = SIGHTING_ENDING;
        break;
    case CHORE_LABEL:
        cluster->is_shut = strcmp(chore->text, "true") == 0;
        break;
    case CHORE_NAME:
        cluster->is_named = strcmp(chore->text, cluster->name) == 0;
        break;
    case CHORE_ANNOTATE:
        snprintf(bench->seats, sizeof bench->seats, "%s", chore->text);
        cluster->seats_hash = sighting_hash_seats(chore->text);
        break;
    case CHORE_ADD:
        list(bench, chore->text);
        break;
    case CHORE_REMOVE: {
        MatchValue *value = listed(bench, chore->text);
        assert_that(value);
        *value = cluster->values.items[--cluster->values.count];
        break;
    }
    }
}

static void pass(Bench *bench, double seconds) {
    for (int step = 0; step < seconds * STEPS_PER_SECOND; step++) {
        bench->now += 1.0 / STEPS_PER_SECOND;
        if (bench->is_blind) {
            conduct_lose_sight(bench->conduct);
        } else {
            conduct_see(bench->conduct, &bench->cluster, bench->now);
        }
        conduct_review(bench->conduct, &bench->vitals, bench->now);
        bench->pings += conduct_next_ping(bench->conduct, bench->now);
        Chore chore;
        if (conduct_next_chore(bench->conduct, bench->now, &chore)) {
            bench->chores[chore.kind]++;
            if (!bench->loses_writes && !bench->is_blind) {
                apply(bench, &chore);
            }
        }
    }
}

static Bench *with_a_match(void **state) {
    Bench *bench = *state;
    allocate(bench, "arena/7");
    host(bench, "arena/7");
    pass(bench, 5);
    return bench;
}

static void ready_waits_for_a_late_sidecar_and_is_repeated_only_until_it_shows(void **state) {
    Bench *bench = *state;
    bench->is_blind = true;
    pass(bench, 30);
    assert_int_equal(bench->chores[CHORE_READY], 0);
    bench->is_blind = false;
    bench->loses_writes = true;
    pass(bench, 1);
    bench->loses_writes = false;
    pass(bench, 10 * IDLE_SECONDS);
    assert_int_equal(bench->chores[CHORE_READY], 2);
    assert_int_equal(bench->cluster.state, SIGHTING_READY);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_SERVING);
}

static void an_allocated_server_never_says_ready_and_settles_into_silence(void **state) {
    Bench *bench = with_a_match(state);
    pass(bench, 10 * IDLE_SECONDS);
    const int expected[COUNT_OF(bench->chores)] = {[CHORE_NAME] = 1, [CHORE_ANNOTATE] = 1};
    assert_memory_equal(bench->chores, expected, sizeof expected);
}

static void pings_come_only_while_ticks_advance(void **state) {
    Bench *bench = *state;
    pass(bench, 20);
    assert_int_equal(bench->pings, 10);
    bench->vitals.is_healthy = false;
    pass(bench, 20);
    assert_int_equal(bench->pings, 10);
    bench->vitals.is_healthy = true;
    pass(bench, 1);
    assert_int_equal(bench->pings, 11);
}

static void a_player_may_arrive_before_the_watch_shows_the_value(void **state) {
    Bench *bench = *state;
    pass(bench, 1);
    host(bench, "arena/7");
    pass(bench, 2);
    allocate(bench, "arena/7");
    pass(bench, 60);
    assert_int_equal(bench->chores[CHORE_ADD] + bench->chores[CHORE_ALLOCATE], 0);
    assert_non_null(listed(bench, "arena/7"));
}

static void a_match_that_nobody_allocated_is_listed_and_protects_its_server(void **state) {
    Bench *bench = *state;
    host(bench, "arena/7");
    pass(bench, 5);
    assert_non_null(listed(bench, "arena/7"));
    assert_int_equal(bench->cluster.state, SIGHTING_ALLOCATED);
}

static void an_unclaimed_value_waits_but_that_of_an_ended_match_goes_at_once(void **state) {
    Bench *bench = with_a_match(state);
    allocate(bench, "arena/8");
    bench->tenants.count = 0;
    pass(bench, 1);
    assert_null(listed(bench, "arena/7"));
    pass(bench, LEDGER_UNCLAIMED_SECONDS - 2);
    assert_non_null(listed(bench, "arena/8"));
    pass(bench, 2);
    assert_null(listed(bench, "arena/8"));
}

static void the_annotation_follows_the_seats_at_a_bounded_rate(void **state) {
    Bench *bench = with_a_match(state);
    host(bench, "secret");
    for (uint32_t i = 0; i < 40; i++) {
        bench->tenants.items[0].spectators = i;
        pass(bench, 0.25);
    }
    assert_int_equal(bench->chores[CHORE_ANNOTATE], 1 + 10 / CONDUCT_SEATS_SECONDS);
    pass(bench, CONDUCT_SEATS_SECONDS);
    const Occupancy matches[] = {{"arena", 7, 1, 8, 39, false}, {"arena", 0, 1, 8, 0, false}};
    char *expected = occupancy_encode(matches, COUNT_OF(matches));
    assert_string_equal(bench->seats, expected);
    free(expected);
}

static void an_idle_server_shuts_itself_down(void **state) {
    Bench *bench = with_a_match(state);
    bench->tenants.count = 0;
    bench->vitals.is_emptied = true;
    pass(bench, IDLE_SECONDS - 1);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_SERVING);
    pass(bench, 3);
    assert_true(bench->cluster.is_shut);
    assert_int_equal(bench->chores[CHORE_SHUT_DOWN], 1);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_GONE);
}

static void an_allocation_that_beats_the_label_calls_off_an_idle_shutdown(void **state) {
    Bench *bench = *state;
    bench->cluster.state = SIGHTING_ALLOCATED;
    bench->loses_writes = true;
    pass(bench, 2 * IDLE_SECONDS);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_CLOSING);
    bench->loses_writes = false;
    allocate(bench, "arena/7");
    bench->cluster.is_shut = true;
    pass(bench, 1);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_SERVING);
    assert_false(bench->cluster.is_shut);
}

static void a_retired_server_labels_itself_and_plays_on_until_it_is_empty(void **state) {
    Bench *bench = with_a_match(state);
    bench->cluster.is_retired = true;
    pass(bench, 600);
    assert_true(bench->cluster.is_shut);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_EMPTYING);
    assert_int_equal(bench->chores[CHORE_SHUT_DOWN], 0);
    assert_true(bench->pings > 300);

    bench->tenants.count = 0;
    bench->vitals.is_emptied = bench->loses_writes = true;
    pass(bench, 1);
    bench->loses_writes = false;
    pass(bench, 4);
    assert_int_equal(bench->cluster.state, SIGHTING_ENDING);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_GONE);
}

static void a_deleted_server_retires_before_its_signal_comes(void **state) {
    Bench *bench = with_a_match(state);
    bench->cluster.state = SIGHTING_ENDING;
    pass(bench, 1);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_EMPTYING);
}

static void a_server_that_is_told_to_stop_does_so_with_no_sidecar(void **state) {
    Bench *bench = with_a_match(state);
    bench->is_blind = bench->vitals.is_told_to_stop = true;
    pass(bench, CONDUCT_CLOSING_SECONDS + 1);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_EMPTYING);
    bench->vitals.is_emptied = true;
    pass(bench, CONDUCT_LEAVING_SECONDS + 1);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_GONE);
}

static void a_busy_server_is_shut_until_it_has_rested(void **state) {
    Bench *bench = with_a_match(state);
    bench->vitals.is_busy = true;
    pass(bench, 1);
    bench->vitals.is_busy = false;
    pass(bench, CONDUCT_REST_SECONDS - 1);
    assert_true(bench->cluster.is_shut);
    pass(bench, 2);
    assert_false(bench->cluster.is_shut);
    assert_int_equal(conduct_stage(bench->conduct), STAGE_SERVING);
}

static void the_list_comes_true_after_any_run_of_losses(void **state) {
    Bench *bench = with_a_match(state);
    Random random = {11};
    for (uint32_t round = 1; round <= 400; round++) {
        const MatchValue value = membership_public_value("arena", 1000 * round % 4001 + 10);
        bench->loses_writes = random_below(&random, 2);
        bench->is_blind = random_below(&random, 4) == 0;
        if (random_below(&random, 3) == 0 && bench->cluster.values.count < CAPACITY) {
            allocate(bench, value.text);
        }
        if (bench->tenants.count == CAPACITY) {
            const uint32_t ended = random_below(&random, CAPACITY);
            bench->tenants.items[ended] = bench->tenants.items[--bench->tenants.count];
        } else if (random_below(&random, 2)) {
            host(bench, value.text);
        }
        pass(bench, 1);
        if (round % 20 == 0) {
            bench->loses_writes = bench->is_blind = false;
            pass(bench, LEDGER_UNCLAIMED_SECONDS + 2 * LEDGER_PATIENCE_SECONDS);
            assert_int_equal(bench->cluster.values.count, bench->tenants.count);
            for (uint32_t i = 0; i < bench->tenants.count; i++) {
                assert_non_null(listed(bench, bench->tenants.items[i].value));
            }
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ready_waits_for_a_late_sidecar_and_is_repeated_only_until_it_shows),
        TEST(an_allocated_server_never_says_ready_and_settles_into_silence),
        TEST(pings_come_only_while_ticks_advance),
        TEST(a_player_may_arrive_before_the_watch_shows_the_value),
        TEST(a_match_that_nobody_allocated_is_listed_and_protects_its_server),
        TEST(an_unclaimed_value_waits_but_that_of_an_ended_match_goes_at_once),
        TEST(the_annotation_follows_the_seats_at_a_bounded_rate),
        TEST(an_idle_server_shuts_itself_down),
        TEST(an_allocation_that_beats_the_label_calls_off_an_idle_shutdown),
        TEST(a_retired_server_labels_itself_and_plays_on_until_it_is_empty),
        TEST(a_deleted_server_retires_before_its_signal_comes),
        TEST(a_server_that_is_told_to_stop_does_so_with_no_sidecar),
        TEST(a_busy_server_is_shut_until_it_has_rested),
        TEST(the_list_comes_true_after_any_run_of_losses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
