#include "server/inspect/profile.h"

#include <math.h>
#include <stdlib.h>

#include "shared/base/hash.h"
#include "shared/base/utf8.h"

enum { DEPTH_MAX = 8 };

typedef struct {
    uint32_t calls;
    double seconds;
    double worst;
} Tally;

// Two half seconds are kept, so that a report never rests on just the few ticks of a new one.
typedef struct {
    uint64_t key;
    char name[INSPECT_NAME_BYTES];
    Tally earlier;
    Tally present;
} Entry;

typedef struct {
    Entry *entry; // NULL if there was no room.
    double began;
    double inner_seconds;
} Running;

struct Profile {
    Entry entries[PROFILE_HANDLERS_MAX];
    uint32_t count;
    uint32_t earlier_ticks;
    uint32_t present_ticks;
    Running running[DEPTH_MAX];
    uint32_t depth;
};

Profile *profile_create(void) {
    return calloc(1, sizeof(Profile));
}

static void turn_over(Profile *profile) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < profile->count; index++) {
        Entry entry = profile->entries[index];
        entry.earlier = entry.present;
        entry.present = (Tally){0};
        if (entry.earlier.calls > 0) {
            profile->entries[kept++] = entry;
        }
    }
    profile->count = kept;
    profile->earlier_ticks = profile->present_ticks;
    profile->present_ticks = 0;
}

void profile_begin_tick(Profile *profile, uint32_t tick_rate) {
    profile->depth = 0; // A handler that failed never returned.
    if (2 * profile->present_ticks >= tick_rate) {
        turn_over(profile);
    }
    profile->present_ticks++;
}

static Entry *entry_for(Profile *profile, const char *name) {
    const uint64_t key = hash_add_bytes(0, name, strlen(name));
    for (uint32_t index = 0; index < profile->count; index++) {
        if (profile->entries[index].key == key) {
            return &profile->entries[index];
        }
    }
    if (profile->count == PROFILE_HANDLERS_MAX) {
        return NULL;
    }
    Entry *entry = &profile->entries[profile->count++];
    *entry = (Entry){.key = key};
    utf8_copy(entry->name, sizeof entry->name, name);
    return entry;
}

static void finish(Profile *profile, double now) {
    const Running *call = &profile->running[profile->depth];
    const double whole = now - call->began, own = fmax(whole - call->inner_seconds, 0);
    if (profile->depth > 0) {
        profile->running[profile->depth - 1].inner_seconds += whole;
    }
    if (call->entry) {
        Tally *tally = &call->entry->present;
        *tally = (Tally){tally->calls + 1, tally->seconds + own, fmax(tally->worst, own)};
    }
}

void profile_mark(Profile *profile, const char *name, double now) {
    if (name) {
        if (profile->depth < DEPTH_MAX) {
            profile->running[profile->depth] = (Running){entry_for(profile, name), now, 0};
        }
        profile->depth++;
    } else if (profile->depth > 0 && --profile->depth < DEPTH_MAX) {
        finish(profile, now);
    }
}

static int dearest_first(const void *first, const void *second) {
    const InspectTime *a = first, *b = second;
    const int order = (a->mean_ms < b->mean_ms) - (a->mean_ms > b->mean_ms);
    return order ? order : strcmp(a->name, b->name);
}

void profile_report(const Profile *profile, InspectTimes *out) {
    InspectTime all[PROFILE_HANDLERS_MAX];
    const double ticks = fmax(profile->earlier_ticks + profile->present_ticks, 1);
    for (uint32_t index = 0; index < profile->count; index++) {
        const Entry *entry = &profile->entries[index];
        all[index] = (InspectTime){
            .calls = (float)((entry->earlier.calls + entry->present.calls) / ticks),
            .mean_ms = (float)((entry->earlier.seconds + entry->present.seconds) * 1000 / ticks),
            .worst_ms = (float)(fmax(entry->earlier.worst, entry->present.worst) * 1000)};
        memcpy(all[index].name, entry->name, sizeof entry->name);
    }
    qsort(all, profile->count, sizeof *all, dearest_first);
    out->count = profile->count < INSPECT_TIMES_MAX ? profile->count : INSPECT_TIMES_MAX;
    memcpy(out->items, all, out->count * sizeof *all);
}
