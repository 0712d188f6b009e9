// Times opening a recording, seeking all over it, and playing through to its middle instead.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "client/watch/screening.h"

enum { SEEKS = 500, STRIDE = 191 }; // They share no factor, so each place is visited once.

static double milliseconds_now(void) {
    return (double)uv_hrtime() / 1e6;
}

static void check(Status status, const Error *error) {
    if (status != STATUS_OK) {
        fprintf(stderr, "seek-bench: %s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: seek-bench RECORDING\n", stderr);
        return EXIT_FAILURE;
    }
    Error error;
    Recording *recording;
    Screening *screening;
    double start = milliseconds_now();
    check(recording_open(argv[1], &recording, &error), &error);
    check(screening_create(recording, &screening, &error), &error);
    const double opening = milliseconds_now() - start, length = screening_length(screening);

    start = milliseconds_now();
    for (int second = 0; second < length / 2; second++) {
        check(screening_move(screening, second, &error), &error);
    }
    const double through = milliseconds_now() - start;

    double total = 0, worst = 0;
    for (int i = 0; i < SEEKS; i++) {
        start = milliseconds_now();
        check(screening_move(screening, length * (i * STRIDE % SEEKS) / SEEKS, &error), &error);
        REQUIRE(screening_sample(screening, 1).count > 0);
        const double spent = milliseconds_now() - start;
        total += spent;
        worst = fmax(worst, spent);
    }
    printf("{\"seconds\": %.0f, \"open\": %.1f, \"through\": %.0f, \"mean\": %.2f, "
           "\"worst\": %.1f}\n",
           length, opening, through, total / SEEKS, worst);
    screening_destroy(screening);
    recording_close(recording);
    return EXIT_SUCCESS;
}
