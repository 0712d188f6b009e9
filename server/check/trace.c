#include "server/check/trace.h"

#include <stdio.h>

enum { AUDITS_PER_REPLAY = 16 };

// A step is the moment at which the rules come to a line, or return. They count from 1.
typedef struct {
    RulesObserver observer;
    uint64_t key;
    uint64_t step;
    uint64_t innocent; // The last step at which the problem is known to be absent.
    uint64_t guilty;   // The first at which it is known to be there; zero while there is none.
    uint64_t stride;   // From one audit to the next; zero lets it grow with the steps.
    bool seen;
    char running[TRACE_PLACE_BYTES]; // The line that runs from the last step to the next.
    char blamed[TRACE_PLACE_BYTES];  // The one that ran just before `guilty`.
} Trace;

static void compare(void *context, const SandboxProblem *problem) {
    Trace *trace = context;
    trace->seen = trace->seen || problem->key == trace->key;
}

static void ignore_error(void *context, const Error *error) {
    (void)context;
    (void)error;
}

static void take_step(void *context, const char *file, int line) {
    Trace *trace = context;
    const uint64_t stride = trace->stride ? trace->stride : 1 + trace->innocent / AUDITS_PER_REPLAY;
    const uint64_t due = trace->innocent + stride;
    if (++trace->step == due && !trace->seen) {
        Error error;
        if (rules_audit(trace->observer.rules, true, compare, trace, &error) == STATUS_OK &&
            trace->seen) {
            trace->guilty = trace->step;
            memcpy(trace->blamed, trace->running, sizeof trace->blamed);
        } else {
            trace->innocent = trace->step;
        }
    } else if (trace->step + 1 != due) {
        return;
    }
    snprintf(trace->running, sizeof trace->running, line ? "%s:%d" : "%.0s", file, line);
}

void trace_problem(uint64_t key, uint32_t tick, TraceReplay *replay, void *context,
                   char place[TRACE_PLACE_BYTES]) {
    Trace trace = {.key = key};
    trace.observer = (RulesObserver){
        .context = &trace, .on_error = ignore_error, .on_line = take_step, .tick = tick};
    for (;;) {
        replay(context, &trace.observer);
        const uint64_t open = (trace.guilty ? trace.guilty : trace.step) - trace.innocent;
        if (trace.stride == 1 || trace.step < trace.innocent || open <= (trace.guilty != 0)) {
            break;
        }
        // The stride shrinks each time, whatever the replay does.
        const uint64_t stride = 1 + open / AUDITS_PER_REPLAY;
        trace.stride = trace.stride && stride >= trace.stride ? trace.stride / 2 : stride;
        trace.step = 0;
        trace.seen = false;
    }
    if (trace.guilty == trace.innocent + 1 && trace.blamed[0]) {
        memcpy(place, trace.blamed, sizeof trace.blamed);
    }
}
