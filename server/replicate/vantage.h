// Which part of the scene one client needs: what its camera shows, or soon may.
#pragma once

#include "server/replicate/ledger.h"
#include "server/sim/cameras.h"

typedef struct {
    Vec2 game_size;
    Vec2 screen_size;
    uint32_t player; // Whose camera it is, or zero for the scene's.
    bool is_roaming;
    Frame roamed;
    bool is_stale; // Set it after changing any of the above.

    // The camera, which is decoded again only when a root has changed.
    Camera camera;
    float shake_points;
    uint32_t hud;        // That player's, or zero.
    uint32_t still_tick; // From here on nothing but a target moves it.

    bool is_aimed;
    Vec2 aim;
    Vec2 trail; // Where smoothing has the client look.

    // In the space of the scene's root.
    Area view;   // When the next two were worked out.
    Area sent;   // A node that meets this is sent...
    Area kept;   // ...until it no longer meets this.
    Area screen; // What is shown just now.
} Vantage;

Vantage vantage_create(Vec2 game_size, uint32_t player);

// Call it after each capture. True if `sent` and `kept` have changed.
bool vantage_advance(Vantage *vantage, const Ledger *ledger);

// Whether something that happens at this point of the scene may be seen or heard.
bool vantage_notices(const Vantage *vantage, const Ledger *ledger, Vec2 point);
