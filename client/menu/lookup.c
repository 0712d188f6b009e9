#include "client/menu/lookup.h"

#include <SDL.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "protocol/link/link.h"

struct Lookup {
    atomic_int owners; // The caller, and the thread until it has the result.
    HostAndPort host;
    Status status;
    Address address;
    Error error;
};

static void resolve(Lookup *lookup) {
    lookup->status =
        link_resolve(lookup->host.host, lookup->host.port, &lookup->address, &lookup->error);
}

static int run_thread(void *lookup) {
    resolve(lookup);
    lookup_destroy(lookup);
    return 0;
}

Lookup *lookup_create(const HostAndPort *host) {
    Lookup *lookup = calloc(1, sizeof *lookup);
    if (!lookup) {
        return NULL;
    }
    lookup->host = *host;
    uint32_t digits;
    if (uv_inet_pton(AF_INET, host->host, &digits) == 0) {
        atomic_init(&lookup->owners, 1);
        resolve(lookup);
        return lookup;
    }
    atomic_init(&lookup->owners, 2);
    SDL_Thread *thread = SDL_CreateThread(run_thread, "lookup", lookup);
    if (!thread) {
        free(lookup);
        return NULL;
    }
    SDL_DetachThread(thread);
    return lookup;
}

void lookup_destroy(Lookup *lookup) {
    if (lookup && atomic_fetch_sub(&lookup->owners, 1) == 1) {
        free(lookup);
    }
}

bool lookup_is_done(Lookup *lookup) {
    return atomic_load(&lookup->owners) == 1;
}

Status lookup_result(const Lookup *lookup, Address *out, Error *error) {
    *out = lookup->address;
    *error = lookup->error;
    return lookup->status;
}
