// Real services of a fleet, with their threads, and a pretended gateway over loopback.
#include "server/retirement/retirement.h"

#include <sodium.h>
#include <uv.h>

#include "server/cluster/membership.h"
#include "server/retirement/vacancy.h"
#include "server/service/backstage.h"
#include "server/service/control.h"
#include "server/service/tenancy.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { MATCHES = 10 };
enum { OLD, CLOSED, NEW, SERVERS };

typedef struct {
    Game *game;
    Service *service;
    Handover *handover;
} Server;

typedef struct {
    ScratchPath folder;
    Server servers[SERVERS];
    Link *gateway;
    Retirement *retirement;
    Tenants before, after;
} Fixture;

static void start(Server *server, const char *game, const FleetSecret *secret) {
    const KeyPair keys = membership_keys(secret->bytes);
    Error error;
    assert_ok(game_load(game, &server->game, &error), &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&server->game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.keys = &keys;
    options.workers = 1;
    options.load_limit = 0;
    options.is_in_fleet = true;
    assert_ok(service_start(&options, &server->service, &error), &error);
    const HandoverOptions handover = {.service = server->service, .secret = secret};
    assert_ok(handover_start(&handover, &server->handover, &error), &error);
}

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    assert_true(sodium_init() >= 0);
    const FleetSecret secret = {{9}};
    fixture->folder = scratch_create();
    for (int i = 0; i < SERVERS; i++) {
        scratch_write(&fixture->folder, "duel/game.lua",
                      i == NEW ? "game.max_players = 6\n" : "game.max_players = 4\n");
        start(&fixture->servers[i], scratch_path(&fixture->folder, "duel").text, &secret);
    }
    const KeyPair keys = membership_keys(secret.bytes);
    LinkOptions link = link_default_options();
    link.listens = true;
    link.address = (Address){ADDRESS_LOOPBACK, 0};
    link.max_peers = 8;
    link.keys = &keys;
    Error error;
    assert_ok(link_create(&link, &fixture->gateway, &error), &error);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    retirement_stop(fixture->retirement);
    link_destroy(fixture->gateway);
    for (Server *server = fixture->servers; server < fixture->servers + SERVERS; server++) {
        handover_stop(server->handover);
        service_stop(server->service);
        game_destroy(server->game);
    }
    scratch_destroy(&fixture->folder);
    array_free(&fixture->before);
    array_free(&fixture->after);
    free(fixture);
    return 0;
}

static bool has_value(const Tenants *tenants, const char *value) {
    for (uint32_t i = 0; i < tenants->count; i++) {
        if (strcmp(tenants->items[i].value, value) == 0) {
            return true;
        }
    }
    return false;
}

// It first names a server that has itself begun to retire.
static void play_gateway(Fixture *fixture) {
    Transport *transport = link_transport(fixture->gateway);
    transport_receive(transport, worker_now());
    for (TransportEvent event; transport_next(transport, &event);) {
        if (event.kind != TRANSPORT_MESSAGE) {
            continue;
        }
        VacancyQuestion question;
        assert_true(vacancy_read_question(&event, &question));
        assert_true(has_value(&fixture->before, question.value));
        const Server *target = &fixture->servers[question.avoid[0] ? NEW : CLOSED];
        vacancy_answer(transport, event.peer,
                       &(VacancyAnswer){.serial = question.serial,
                                        .address = service_address(target->service),
                                        .server = "another"});
    }
    transport_flush(transport, worker_now());
}

static void matches_keep_their_values_on_a_server_with_newer_rules(void **state) {
    Fixture *fixture = *state;
    const Server *old = &fixture->servers[OLD];
    MatchSummary made;
    Error error;
    for (int i = 0; i < MATCHES; i++) {
        const MatchOrder order = {.is_private = i % 2};
        assert_ok(control_create_match(old->service, &order, &made, &error), &error);
    }
    assert_true(tenancy_list(old->service, &fixture->before));
    tenancy_close(fixture->servers[CLOSED].service);
    const AddressText gateway = address_text(link_address(fixture->gateway));
    const RetirementOptions options = {old->service, old->handover, NULL, gateway.text, "old"};
    assert_ok(retirement_start(&options, &fixture->retirement, &error), &error);
    assert_int_not_equal(control_create_match(old->service, &(MatchOrder){0}, &made, &error),
                         STATUS_OK);

    for (const double end = worker_now() + 120; !retirement_progress(fixture->retirement).is_done;
         uv_sleep(2)) {
        assert_true(worker_now() < end);
        play_gateway(fixture);
    }

    const RetirementProgress progress = retirement_progress(fixture->retirement);
    assert_true(progress.moved == MATCHES && progress.setbacks >= MATCHES && progress.stuck == 0);
    assert_true(tenancy_list(fixture->servers[NEW].service, &fixture->after));
    assert_int_equal(fixture->after.count, MATCHES);
    for (uint32_t i = 0; i < MATCHES; i++) {
        assert_true(has_value(&fixture->after, fixture->before.items[i].value));
    }
}

static void a_gateway_is_checked_for_its_form_alone(void **state) {
    (void)state;
    Error error;
    assert_ok(retirement_check_gateway("not-yet.invalid:7460", &error), &error);
    assert_int_equal(retirement_check_gateway("udp://juggler:7460", &error), STATUS_INVALID);
    assert_contains(error.message, "HOST:PORT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(matches_keep_their_values_on_a_server_with_newer_rules,
                                        set_up, tear_down),
        cmocka_unit_test(a_gateway_is_checked_for_its_form_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
