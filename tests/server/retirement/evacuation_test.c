// A pretended server empties itself through a pretended gateway, on a virtual network and clock.
#include "server/retirement/evacuation.h"

#include "tests/support/network.h"
#include "tests/support/testing.h"

enum { MATCHES = 30 };
static const double STEP_SECONDS = 0.02, MOVE_SECONDS = 0.5;
static const Address GATEWAY = {ADDRESS_LOOPBACK, 7460}, TARGET = {0xC0000201, 7001};

typedef struct {
    bool is_here, is_frozen, is_moving;
    bool is_refused, is_in_doubt; // What becomes of its moves.
    double move_end;
    uint32_t moves;
} Pretence;

typedef struct {
    Evacuator evacuator;
    Evacuation *evacuation;
    Network *network;
    Transport *gateway;
    double now;
    Pretence matches[MATCHES]; // By id.
    bool has_no_name, is_mute;
    VacancyVerdict verdict;
    uint32_t dials, questions, most_moving;
    VacancyQuestion question; // The latest.
    Log log;
    char *logged;
    size_t logged_size;
} Fixture;

static Status find_gateway(Evacuator *evacuator, Transport **transport, Address *address,
                           Error *error) {
    Fixture *fixture = (Fixture *)evacuator;
    if (fixture->has_no_name) {
        return error_set(error, STATUS_NOT_FOUND, "no such name");
    }
    fixture->dials++;
    *transport = network_client(fixture->network);
    *address = GATEWAY;
    return STATUS_OK;
}

static bool list(Evacuator *evacuator, Tenants *out) {
    const Pretence *matches = ((Fixture *)evacuator)->matches;
    out->count = 0;
    for (uint32_t id = MATCHES; id-- > 0;) {
        Tenant tenant = {.match_id = id,
                         .is_frozen = matches[id].is_frozen || matches[id].is_moving};
        snprintf(tenant.value, sizeof tenant.value, "arena/%u", id);
        assert_true(!matches[id].is_here || array_push(out, tenant));
    }
    return true;
}

static Status begin_move(Evacuator *evacuator, uint32_t id, Address target, Error *error) {
    (void)error;
    Fixture *fixture = (Fixture *)evacuator;
    Pretence *match = &fixture->matches[id];
    assert_true(address_equal(target, TARGET) && !match->is_moving && !match->is_frozen);
    match->is_moving = true;
    match->move_end = fixture->now + MOVE_SECONDS;
    match->moves++;
    return STATUS_OK;
}

static bool is_moving(Evacuator *evacuator, uint32_t id) {
    return ((Fixture *)evacuator)->matches[id].is_moving;
}

static void start_gateway(Fixture *fixture, uint32_t key_number) {
    const KeyPair keys = network_keys(key_number);
    fixture->gateway = network_listen(fixture->network, GATEWAY);
    network_set_keys(fixture->gateway, &keys);
}

static void stop_gateway(Fixture *fixture) {
    network_unplug(fixture->gateway);
    fixture->gateway = NULL;
}

static int set_up(void **state) {
    static const struct EvacuatorMethods methods = {find_gateway, list, begin_move, is_moving};
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->now = 100;
    fixture->log =
        (Log){.file = open_memstream(&fixture->logged, &fixture->logged_size), .program = "test"};
    fixture->evacuator = (Evacuator){&methods, &fixture->log, network_keys(1), "old"};
    fixture->evacuation = evacuation_create(&fixture->evacuator);
    fixture->network = network_create(1);
    network_set_conditions(fixture->network, (NetworkConditions){.round_trip_seconds = 0.03});
    start_gateway(fixture, 1);
    for (uint32_t id = 0; id < MATCHES; id++) {
        fixture->matches[id].is_here = true;
    }
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    evacuation_destroy(fixture->evacuation);
    network_destroy(fixture->network);
    fclose(fixture->log.file);
    free(fixture->logged);
    free(fixture);
    return 0;
}

static void answer(Fixture *fixture, const TransportEvent *event) {
    const PublicKey key = transport_peer_info(fixture->gateway, event->peer).key;
    assert_true(public_key_equal(&key, &fixture->evacuator.keys.public_key));
    assert_true(vacancy_read_question(event, &fixture->question));
    assert_string_equal(fixture->question.server, "old");
    fixture->questions++;
    if (!fixture->is_mute) {
        vacancy_answer(fixture->gateway, event->peer,
                       &(VacancyAnswer){fixture->question.serial, fixture->verdict, TARGET, "new",
                                        "the API server is away"});
    }
}

static void step(Fixture *fixture) {
    fixture->now += STEP_SECONDS;
    uint32_t moving = 0;
    for (Pretence *match = fixture->matches; match < fixture->matches + MATCHES; match++) {
        moving += match->is_moving;
        if (match->is_moving && !match->is_in_doubt && fixture->now >= match->move_end) {
            match->is_moving = false;
            match->is_here = match->is_refused;
        }
    }
    fixture->most_moving = moving > fixture->most_moving ? moving : fixture->most_moving;
    evacuation_advance(fixture->evacuation, fixture->now);
    if (fixture->gateway) {
        transport_receive(fixture->gateway, fixture->now);
        for (TransportEvent event; transport_next(fixture->gateway, &event);) {
            if (event.kind == TRANSPORT_MESSAGE) {
                answer(fixture, &event);
            }
        }
        transport_flush(fixture->gateway, fixture->now);
    }
}

static EvacuationCounts run(Fixture *fixture, double seconds) {
    for (const double end = fixture->now + seconds; fixture->now < end;) {
        step(fixture);
    }
    fflush(fixture->log.file);
    return evacuation_counts(fixture->evacuation);
}

static uint32_t count_here(const Fixture *fixture) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < MATCHES; id++) {
        count += fixture->matches[id].is_here;
    }
    return count;
}

static void expect_stuck(Fixture *fixture, const char *reason) {
    const EvacuationCounts counts = run(fixture, 30);
    assert_true(!counts.is_done && counts.setbacks > 0);
    assert_int_equal(counts.stuck, MATCHES);
    assert_int_equal(count_here(fixture), MATCHES);
    assert_contains(fixture->logged, reason);
}

static void expect_emptied(Fixture *fixture) {
    const EvacuationCounts counts = run(fixture, 25);
    assert_true(counts.is_done && !counts.is_busy && counts.stuck == 0);
    assert_int_equal(count_here(fixture), 0);
}

static void every_match_moves_once_and_a_few_at_a_time(void **state) {
    Fixture *fixture = *state;
    for (int i = 0; i < 250 && count_here(fixture) > 0; i++) {
        step(fixture);
    }
    assert_int_equal(count_here(fixture), 0);
    assert_false(run(fixture, EVACUATION_LINGER_SECONDS - 0.1).is_done);
    const EvacuationCounts counts = run(fixture, 0.2);
    assert_true(counts.is_done && counts.setbacks == 0);
    assert_int_equal(fixture->questions, MATCHES);
    assert_int_equal(fixture->dials, 1);
    assert_int_equal(fixture->most_moving, EVACUATION_ACTIVE_MAX);
    assert_string_equal(fixture->question.avoid, "");
    assert_string_equal(fixture->logged, "");
}

static void an_empty_server_is_done_at_once_and_calls_nobody(void **state) {
    Fixture *fixture = *state;
    memset(fixture->matches, 0, sizeof fixture->matches);
    assert_true(run(fixture, STEP_SECONDS).is_done);
    assert_int_equal(fixture->dials, 0);
}

static void with_no_room_it_asks_seldom_and_logs_once_until_there_is(void **state) {
    Fixture *fixture = *state;
    fixture->verdict = VACANCY_NO_ROOM;
    expect_stuck(fixture, "no other server in the fleet has room");
    assert_in_range(fixture->questions, 8, 16);
    assert_string_equal(strchr(fixture->logged, '\n'), "\n");
    fixture->verdict = VACANCY_FOUND;
    expect_emptied(fixture);
}

static void it_outlasts_each_way_in_which_a_gateway_fails(void **state) {
    Fixture *fixture = *state;
    fixture->has_no_name = true;
    expect_stuck(fixture, "--gateway: no such name");
    fixture->has_no_name = false;
    stop_gateway(fixture);
    expect_stuck(fixture, "check --gateway");
    start_gateway(fixture, 2);
    expect_stuck(fixture, "the same --fleet-secret-file");
    assert_int_equal(fixture->questions, 0);
    stop_gateway(fixture);
    start_gateway(fixture, 1);
    fixture->is_mute = true;
    expect_stuck(fixture, "did not answer in time");
    fixture->is_mute = false;
    fixture->verdict = VACANCY_FAILED;
    expect_stuck(fixture, "the API server is away");
    fixture->verdict = VACANCY_FOUND;
    expect_emptied(fixture);
}

static void a_refused_match_is_tried_ever_more_seldom_and_holds_up_no_other(void **state) {
    Fixture *fixture = *state;
    fixture->matches[3].is_refused = true;
    const EvacuationCounts counts = run(fixture, 100);
    assert_true(!counts.is_done && counts.stuck == 1);
    assert_int_equal(count_here(fixture), 1);
    assert_int_equal(fixture->matches[3].moves, 7); // After 1, 2, 4, 8, 16 and 32 seconds.
    assert_int_equal(counts.setbacks, 7);
    assert_string_equal(fixture->question.value, "arena/3");
    assert_string_equal(fixture->question.avoid, "new");
    fixture->matches[3].is_here = false; // It ends.
    expect_emptied(fixture);
}

static void moves_in_doubt_are_waited_for_and_hold_up_no_other(void **state) {
    Fixture *fixture = *state;
    for (uint32_t id = 0; id < EVACUATION_ACTIVE_MAX; id++) {
        fixture->matches[id].is_in_doubt = true;
    }
    const EvacuationCounts counts = run(fixture, 20);
    assert_true(!counts.is_done && counts.stuck == EVACUATION_ACTIVE_MAX);
    assert_int_equal(count_here(fixture), EVACUATION_ACTIVE_MAX);
    for (uint32_t id = 0; id < EVACUATION_ACTIVE_MAX; id++) {
        fixture->matches[id].is_in_doubt = false;
    }
    expect_emptied(fixture);
    assert_int_equal(fixture->questions, MATCHES);
}

static void a_match_that_was_still_arriving_moves_on_once_it_runs(void **state) {
    Fixture *fixture = *state;
    fixture->matches[5].is_frozen = true;
    assert_false(run(fixture, 20).is_done);
    assert_int_equal(count_here(fixture), 1);
    fixture->matches[5].is_frozen = false;
    expect_emptied(fixture);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_match_moves_once_and_a_few_at_a_time),
        TEST(an_empty_server_is_done_at_once_and_calls_nobody),
        TEST(with_no_room_it_asks_seldom_and_logs_once_until_there_is),
        TEST(it_outlasts_each_way_in_which_a_gateway_fails),
        TEST(a_refused_match_is_tried_ever_more_seldom_and_holds_up_no_other),
        TEST(moves_in_doubt_are_waited_for_and_hold_up_no_other),
        TEST(a_match_that_was_still_arriving_moves_on_once_it_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
