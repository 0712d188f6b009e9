// rowdy-bench VICE PORT PASSWORD TICKET: misbehaves towards the benchmark's server on 127.0.0.1,
// until it is stopped or a minute has passed. With no arguments it lists the vices.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/server/rowdy/mob.h"

enum { SECONDS_MAX = 60, DATAGRAMS_PER_SECOND = 120000, NANOSECONDS = 1000000000 };

int main(int argc, char **argv) {
    if (argc == 1) {
        for (uint32_t i = 0; mob_vice(i); i++) {
            puts(mob_vice(i));
        }
        return EXIT_SUCCESS;
    }
    Mob *mob = argc != 5
                   ? NULL
                   : mob_create(&(MobOptions){.vice = argv[1],
                                              .port = (uint16_t)strtoul(argv[2], NULL, 10),
                                              .address = 1,
                                              .callers = MOB_CALLERS_MAX,
                                              .flood = DATAGRAMS_PER_SECOND / MOB_STEPS_PER_SECOND,
                                              .password = argv[3],
                                              .ticket = argv[4]});
    if (!mob) {
        fputs("rowdy-bench: give VICE PORT PASSWORD TICKET, or nothing to list the vices\n",
              stderr);
        return EXIT_FAILURE;
    }
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (int step = 0; step < SECONDS_MAX * MOB_STEPS_PER_SECOND; step++) {
        mob_step(mob);
        due.tv_nsec += NANOSECONDS / MOB_STEPS_PER_SECOND;
        due.tv_sec += due.tv_nsec / NANOSECONDS;
        due.tv_nsec %= NANOSECONDS;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
    mob_destroy(mob);
    return EXIT_SUCCESS;
}
