// Has Linux put the memory of a worker's matches in huge pages. With so many matches, finding each
// small page is a good part of the wait for it. Elsewhere, or if the system forbids them, this does
// nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/host/lobby.h"

// All zero is ready.
typedef struct {
    uint64_t census; // As of the last whole pass. It changes as matches come and go.
    double next_pass;
    bool is_off;
} HugePages;

// Call it after each wake. It works for a few milliseconds at most, and only after matches change.
void huge_pages_gather(HugePages *pages, const Lobby *lobby, double now);
