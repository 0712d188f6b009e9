#include "shared/base/seconds.h"

#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

double seconds_steady(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double seconds_since_1970(void) {
    return read_clock(CLOCK_REALTIME);
}

double seconds_of_thread(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}
