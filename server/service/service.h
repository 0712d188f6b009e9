// A running server: workers on consecutive UDP ports, and the directory that they share.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/trust/admission.h"
#include "server/host/lobby.h"
#include "server/match/game.h"
#include "server/service/stand_in.h"
#include "shared/base/address.h"
#include "shared/base/error.h"
#include "shared/base/log.h"

typedef struct Service Service;

// What these point to outlives the service.
typedef struct {
    const Game *const *games;
    uint32_t game_count;
    const Log *log;  // May be NULL.
    Address address; // Of the first worker. Port 0 finds a run of free ports.
    uint32_t workers;
    uint32_t max_matches;     // Over all workers.
    uint32_t max_per_address; // Connections to one worker. Zero for no limit.
    bool limits_loopback;     // Whether that limit holds for this machine too.
    uint32_t bots;            // In each match.
    bool strict;              // See server/check/scrutiny.h.
    bool reloads;             // Watch the games' folders: see reloader.h.
    bool inspects;            // These two are as for a lobby.
    const char *save_folder;
    const StandIn *const *stand_ins; // NULL, or one for each game, which is NULL if that is real.
    uint64_t seed;                   // Of the matches.
    ShowsBodies shows_bodies;
    const char *name;          // Shown in lists of servers. May be NULL.
    double grace_seconds;      // How long a lost connection keeps its seat.
    uint32_t bytes_per_second; // Of snapshots, to one client. Zero for the replicator's default.
    const KeyPair *keys;       // The server's lasting identity. NULL makes one up.
    Admission *admission;      // Who may come in. NULL lets everyone.
    uint32_t download_bytes_per_second; // From one worker. Zero for the default.
    const char *bans_path;              // The file that keeps bans. NULL forgets them on stopping.
    // A worker takes no match that would keep it busy for over this share. Zero for no limit.
    double load_limit;
    // Matches are restored from it at the start, and saved to it. NULL keeps none.
    struct Store *store;
    double checkpoint_seconds; // Between saves of one match. Zero for no checkpoints at all.
    struct Archive *archive;   // Every match is recorded into it. NULL records none.
    bool starts_closed;        // Nobody is answered and no match ticks until service_open.
    // Newcomers need a ticket that `keys` signed, and no password or pass: see tenancy.h.
    bool is_in_fleet;
} ServiceOptions;

ServiceOptions service_default_options(void); // With no games.

// Clients can connect once this returns. The caller owns `*out`, which is NULL on failure.
MUST_USE Status service_start(const ServiceOptions *options, Service **out, Error *error);

void service_open(Service *service); // Does nothing to one that is open.

Address service_address(const Service *service); // The one that clients are given.

typedef struct {
    uint64_t matches;
    uint64_t ticks, ticks_late, ticks_dropped; // Summed over matches.
    uint64_t redirects;
    uint64_t datagrams_in, datagrams_out;
} ServiceTotals;

// Saves or ends every match, tells every client, and frees the service, within a second. Accepts
// NULL.
ServiceTotals service_stop(Service *service);
