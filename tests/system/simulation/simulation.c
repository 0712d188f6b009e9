#include "tests/system/simulation/simulation.h"

#include <inttypes.h>
#include <stdarg.h>

#include "tests/support/testing.h"
#include "tests/system/simulation/world.h"

// A killed client's seat lasts for the link's silence and the grace, and longer if its match moves.
enum { CALM_SECONDS_LEAST = 6, CALM_SECONDS_MOST = 60 };

static const double FIRST_MOMENT = 1000.004; // Off the grid of ticks.

const char *const TALLY_NAMES[TALLY_COUNT] = {
    "seconds", "scenes",     "frames",     "secrets",  "cut snapshots", "presses",
    "events",  "partitions", "reconnects", "restores", "hand-overs"};

SimulationOptions simulation_default_options(void) {
    return (SimulationOptions){.seed = 1, .people = 12, .storm_seconds = 40};
}

void world_fail(World *world, const char *format, ...) {
    if (world->failure.message[0]) {
        return;
    }
    char text[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_format(&world->failure, "seed %" PRIu64 ", at %.2f s: %s", world->options.seed,
                 world->now - FIRST_MOMENT, text);
}

void world_trace(const World *world, const char *format, ...) {
    FILE *trace = world->options.trace;
    if (trace) {
        fprintf(trace, "%6.2f ", world->now - FIRST_MOMENT);
        va_list arguments;
        va_start(arguments, format);
        vfprintf(trace, format, arguments);
        va_end(arguments);
        fputc('\n', trace);
    }
}

double world_between(World *world, double low, double high) {
    return low + (high - low) * random_unit(&world->random);
}

bool world_chance(World *world, double share) {
    return random_unit(&world->random) < share;
}

uint32_t world_below(World *world, uint32_t bound) {
    return (uint32_t)random_below(&world->random, bound);
}

static void set_weather(World *world, NetworkConditions weather) {
    world->weather = weather;
    network_set_conditions(world->network, weather);
    world_trace(world, "round trip %.3f s, jitter %.3f s, loss %.2f, duplication %.2f",
                weather.round_trip_seconds, weather.jitter_seconds, weather.loss,
                weather.duplication);
}

// Half the time there is only delay, which excuses nothing.
static void change_weather(World *world) {
    NetworkConditions weather = {.round_trip_seconds = world_between(world, 0, 0.25)};
    if (world_chance(world, 0.5)) {
        weather.jitter_seconds = world_between(world, 0, 0.2);
        weather.loss = world_between(world, 0, 0.3);
        weather.duplication = world_between(world, 0, 0.3);
    }
    set_weather(world, weather);
}

static const struct {
    void (*strike)(World *world);
    double seconds_apart; // On average.
} FAULTS[] = {
    {change_weather, 6}, {people_disturb, 0.8},   {servers_hand_over, 2},
    {servers_stall, 25}, {servers_partition, 30}, {servers_restart, 15},
};

static void step(World *world) {
    world->now += 1.0 / STEPS_PER_SECOND;
    servers_step(world);
    people_step(world);
}

// Each seed has its own mixture, since a frequent fault would hide what a rare one does.
static void run_storm(World *world) {
    double chances[COUNT_OF(FAULTS)];
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        static const double STRENGTHS[] = {0.1, 1, 1, 3};
        chances[i] = STRENGTHS[world_below(world, COUNT_OF(STRENGTHS))] /
                     (FAULTS[i].seconds_apart * STEPS_PER_SECOND);
    }
    change_weather(world);
    const double end = world->now + world->options.storm_seconds;
    while (world->now < end && !world->failure.message[0]) {
        for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
            if (world_chance(world, chances[i])) {
                FAULTS[i].strike(world);
            }
        }
        step(world);
    }
}

static void run_calm(World *world) {
    world->is_calm = true;
    set_weather(world,
                (NetworkConditions){.round_trip_seconds = world->weather.round_trip_seconds});
    const double start = world->now;
    while (!world->failure.message[0]) {
        step(world);
        Error why;
        if (world->now > start + CALM_SECONDS_LEAST && seats_are_settled(world, &why)) {
            return;
        }
        if (world->now > start + CALM_SECONDS_MOST) {
            world_fail(world, "after %d s of calm, %s", CALM_SECONDS_MOST, why.message);
        }
    }
}

bool simulation_run(const SimulationOptions *options, SimulationReport *out, Error *error) {
    REQUIRE(options->people <= SIMULATION_PEOPLE_MAX);
    *out = (SimulationReport){0};
    Game *game = NULL;
    if (game_load(options->game ? options->game : "tests/system/simulation/secrets", &game,
                  error) != STATUS_OK) {
        return false;
    }
    World *world = calloc(1, sizeof *world);
    assert_that(world);
    world->options = *options;
    world->game = game;
    world->random.state = options->seed;
    world->now = FIRST_MOMENT;
    world->log = (Log){.file = options->trace ? options->trace : stderr,
                       .program = "server",
                       .lowest = options->trace ? LOG_DEBUG : LOG_ERROR};
    world->network = network_create(random_next(&world->random));
    servers_open(world);
    people_open(world);

    run_storm(world);
    run_calm(world);

    world->report.tallies[TALLY_SECONDS] = (uint64_t)(world->now - FIRST_MOMENT);
    *out = world->report;
    *error = world->failure;
    people_close(world);
    servers_close(world);
    wiretap_free(world);
    network_destroy(world->network);
    game_destroy(game);
    free(world);
    return !error->message[0];
}
