#include "tests/support/testing.h"
#include "tests/system/simulation/simulation.h"

static SimulationReport run(SimulationOptions options) {
    print_message("simulate --seed %u --people %u --seconds %u%s%s\n", (unsigned)options.seed,
                  options.people, options.storm_seconds, options.game ? " --game " : "",
                  options.game ? options.game : "");
    SimulationReport report;
    Error error;
    if (!simulation_run(&options, &report, &error)) {
        fail_msg("%s", error.message);
    }
    return report;
}

static void every_promise_holds_through_every_kind_of_fault(void **state) {
    (void)state;
    uint64_t totals[TALLY_COUNT] = {0};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        const SimulationReport report =
            run((SimulationOptions){.seed = seed, .people = 8, .storm_seconds = 20});
        for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
            totals[tally] += report.tallies[tally];
        }
    }
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        if (totals[tally] == 0) {
            fail_msg("these seeds had no %s; choose others", TALLY_NAMES[tally]);
        }
    }
}

static void a_seed_repeats_its_run_to_the_byte(void **state) {
    (void)state;
    const SimulationOptions options = {.seed = 4, .people = 3, .storm_seconds = 8};
    assert_int_equal(run(options).digest, run(options).digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_promise_holds_through_every_kind_of_fault),
        cmocka_unit_test(a_seed_repeats_its_run_to_the_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
