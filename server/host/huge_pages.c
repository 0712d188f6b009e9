#include "server/host/huge_pages.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "server/host/lobby_parts.h"
#include "shared/base/seconds.h"

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    MATCHES_LEAST = 16,   // Fewer would not fill one.
    ADVICE_COLLAPSE = 25, // Linux 6.1's MADV_COLLAPSE, which Debian 12's headers lack.
};

static const double PASS_SECONDS = 0.25; // Between passes.
static const double TURN_SECONDS = 0.002;
static const double STALL_SECONDS =
    0.05; // A system that is so slow to find one is not asked again.

// Collapsing would succeed even where the operator has said "never".
static bool system_allows(void) {
    char setting[64] = "";
    FILE *file = fopen("/sys/kernel/mm/transparent_hugepage/enabled", "re");
    const bool is_read = file && fgets(setting, sizeof setting, file);
    if (file) {
        fclose(file);
    }
    return is_read && !strstr(setting, "[never]");
}

// False if time ran out. A block that is huge already, or not all in use, is passed over at once.
static bool collapse_blocks(HugePages *pages, const Lobby *lobby) {
    const double start = seconds_steady();
    const char *last = NULL;
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        char *match = (char *)lobby->tables.items[i]->room.match;
        char *block = match ? match - (uintptr_t)match % HUGE_PAGE_BYTES : NULL;
        if (!block || block == last) {
            continue;
        }
        last = block;
        madvise(block, HUGE_PAGE_BYTES, ADVICE_COLLAPSE);
        const double spent = seconds_steady() - start;
        if (spent > TURN_SECONDS) {
            pages->is_off = spent > STALL_SECONDS;
            return false;
        }
    }
    return true;
}

void huge_pages_gather(HugePages *pages, const Lobby *lobby, double now) {
    const LobbyCounters *counters = lobby_counters(lobby);
    const uint64_t census = counters->matches_started + counters->running_matches;
    if (pages->is_off || now < pages->next_pass || counters->running_matches < MATCHES_LEAST ||
        census == pages->census) {
        return;
    }
    pages->is_off = pages->next_pass == 0 && !system_allows();
    pages->next_pass = now + PASS_SECONDS;
    if (!pages->is_off && collapse_blocks(pages, lobby)) {
        pages->census = census;
    }
}
