// The menu without its loop: events and time go in, and pictures and a choice come out. It reads no
// clock and opens no socket.
#pragma once

#include "client/menu/menu.h"
#include "client/panel/form.h"
#include "protocol/discovery/scanner.h"

typedef struct Foyer Foyer;

// `folder` is as for state_file_path. It, the transport, and the options' renderer, identity and
// pass must outlive the foyer. The caller owns `*out`, which is NULL on failure.
MUST_USE Status foyer_create(const MenuOptions *options, Transport *transport, const char *folder,
                             Foyer **out, Error *error);
void foyer_destroy(Foyer *foyer); // Accepts NULL.

// Copies up to SCANNER_SERVERS_MAX of them.
void foyer_set_servers(Foyer *foyer, const FoundServer *const *servers, uint32_t count);
void foyer_notify(Foyer *foyer, const char *problem); // It is shown until the next server is tried.

void foyer_handle(Foyer *foyer, const SDL_Event *event); // Takes any.
void foyer_update(Foyer *foyer, double now);             // Drives the transport.
void foyer_draw(Foyer *foyer);                           // The caller then presents it.

const MenuChoice *foyer_outcome(const Foyer *foyer); // NULL until the player has chosen or quit.
const Form *foyer_form(const Foyer *foyer);          // What the last picture offered.
const char *foyer_notice(const Foyer *foyer);        // Empty if there is none.
