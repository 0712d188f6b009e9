// The reloader's thread, the workers' and an operator's, all at once.
#include <stdio.h>
#include <uv.h>

#include "server/service/control.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { WORKERS = 2, SAVES = 4, PATIENCE_MS = 60000, LOOK_MS = 5 };

static void save(const ScratchPath *folder, uint32_t nodes) {
    char rules[256];
    snprintf(rules, sizeof rules,
             "function game.update()\n"
             "  state.nodes = state.nodes or 0\n"
             "  if state.nodes < %u then state.nodes = state.nodes + 1 scene:add {} end\n"
             "end\n",
             nodes);
    scratch_write(folder, "game.lua", rules);
}

static void await_nodes(Service *service, uint32_t nodes) {
    for (uint32_t done = 0, waited_ms = 0; done < WORKERS; waited_ms += LOOK_MS) {
        assert_true(waited_ms < PATIENCE_MS);
        uv_sleep(LOOK_MS);
        MatchSummaries matches = {0};
        Error error;
        assert_ok(control_list_matches(service, &matches, &error), &error);
        done = 0;
        for (uint32_t i = 0; i < matches.count; i++) {
            done += matches.items[i].nodes == nodes;
        }
        array_free(&matches);
    }
}

static void saves_reach_the_matches_of_every_worker(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    save(&folder, 1);
    Game *game = NULL;
    Error error;
    assert_ok(game_load(folder.text, &game, &error), &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.workers = WORKERS;
    options.load_limit = 0;
    options.reloads = true;
    Service *service = NULL;
    assert_ok(service_start(&options, &service, &error), &error);
    for (uint32_t i = 0; i < WORKERS; i++) {
        MatchSummary match;
        assert_ok(control_create_match(service, &(MatchOrder){0}, &match, &error), &error);
        assert_int_equal(match.worker, i);
    }
    for (uint32_t nodes = 2; nodes <= 1 + SAVES; nodes++) {
        save(&folder, nodes);
        await_nodes(service, nodes);
    }
    assert_int_equal(service_stop(service).matches, WORKERS);
    game_destroy(game);
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(saves_reach_the_matches_of_every_worker)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
