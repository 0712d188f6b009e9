// Prints what a game's match weighs in its first and last rounds, as one JSON object. Fails if it
// has grown.
#include <stdio.h>
#include <stdlib.h>

#include "tests/system/bundled/soak/soak.h"

enum { ROUNDS_MAX = 100000 };

static void print_span(const char *weight, const char *when, Span span) {
    printf(", \"%s_%s_least\": %zu, \"%s_%s_most\": %zu", weight, when, span.least, weight, when,
           span.most);
}

int main(int argc, char **argv) {
    const long rounds = argc == 3 || argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    const uint32_t ticks = argc == 4 ? (uint32_t)strtoul(argv[3], NULL, 10) : UINT32_MAX;
    if (rounds < 2 || rounds > ROUNDS_MAX) {
        fputs("usage: games-soak GAME ROUNDS [TICKS], with 2 to 100000 rounds\n", stderr);
        return EXIT_FAILURE;
    }
    Soak soak;
    Error error;
    if (soak_run(argv[1], (uint32_t)rounds, ticks, &soak, &error) != STATUS_OK) {
        fprintf(stderr, "%s, after %u rounds: %s\n", argv[1], soak.rounds, error.message);
        return EXIT_FAILURE;
    }
    int status = EXIT_SUCCESS;
    printf("{\"rounds\": %u, \"ticks\": %u, \"players\": %u", soak.rounds, soak.ticks,
           soak.players);
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        print_span(WEIGHT_NAMES[weight], "first", soak.first[weight]);
        print_span(WEIGHT_NAMES[weight], "last", soak.last[weight]);
        if (soak_has_grown(&soak, weight)) {
            fprintf(stderr, "%s: %s grew from at most %zu to at least %zu\n", argv[1],
                    WEIGHT_NAMES[weight], soak.first[weight].most, soak.last[weight].least);
            status = EXIT_FAILURE;
        }
    }
    puts("}");
    return status;
}
