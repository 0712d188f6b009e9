// Runs the simulation for many seeds, or for one with its story.
#include <inttypes.h>
#include <stdlib.h>

#include "shared/base/arguments.h"
#include "tests/system/simulation/simulation.h"

static void print_totals(const uint64_t totals[TALLY_COUNT], uint32_t seeds, uint32_t failures) {
    printf("%" PRIu32 " of %" PRIu32 " seeds failed", failures, seeds);
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        printf("%s %" PRIu64 " %s", tally ? "," : ";", totals[tally], TALLY_NAMES[tally]);
    }
    putchar('\n');
}

static int run_seeds(SimulationOptions options, uint32_t seeds, bool keeps_going) {
    uint64_t totals[TALLY_COUNT] = {0};
    uint32_t failures = 0;
    uint32_t done = 0;
    for (; done < seeds && (keeps_going || failures == 0); done++, options.seed++) {
        // First, so that a crash has its seed too.
        fprintf(stderr, "seed %" PRIu64 "\r", options.seed);
        SimulationReport report;
        Error error;
        if (!simulation_run(&options, &report, &error)) {
            fprintf(stderr, "%s\n", error.message);
            failures++;
        }
        for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
            totals[tally] += report.tallies[tally];
        }
    }
    print_totals(totals, done, failures);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    SimulationOptions options = simulation_default_options();
    uint32_t seeds = 1;
    bool traces = false;
    bool keeps_going = false;
    const Option flags[] = {
        {"seed", "N", "the first seed", .wide = &options.seed},
        {"seeds", "N", "how many to run", .integer = &seeds, .lowest = 1, .highest = 1e9},
        {"people", "N", "how many come and go", .integer = &options.people, .lowest = 1,
         .highest = SIMULATION_PEOPLE_MAX},
        {"seconds", "N", "the length of the storm", .integer = &options.storm_seconds, .lowest = 1,
         .highest = 3600},
        {"game", "DIR", "play this game instead of the simulation's own", .text = &options.game},
        {"trace", NULL, "print each fault, and the servers' log", .on = &traces},
        {"keep-going", NULL, "do not stop at a seed that fails", .on = &keeps_going},
    };
    const Command command = {.name = "simulate",
                             .operands = "",
                             .summary = "Runs servers and clients through seeded faults.",
                             .examples = "simulate --seeds 100\nsimulate --seed 17 --trace\n",
                             .options = flags,
                             .option_count = COUNT_OF(flags)};
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    options.trace = traces ? stderr : NULL;
    return run_seeds(options, seeds, keeps_going);
}
