// The scene as replication sees it. Nothing here changes a match's state or its hash.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/math/easing.h"
#include "shared/node/appearance.h"
#include "shared/node/flipbook.h"

typedef struct Scene Scene;

// Slots are small numbers that the scene reuses; WORD_ID tells their occupants apart.
typedef struct {
    uint32_t slot;
    uint32_t arrived; // The numbers on which a step of an action has ended, as in a FieldSet.
    FieldSet fields;  // Those that may have changed. A birth or a removal includes WORD_ID.
} NodeChange;

typedef struct {
    const NodeChange *items; // One for each slot, in any order.
    uint32_t count;
} NodeChanges;

// What changed since the last call. The list lasts until the scene next changes. A change of a
// node's audience or visibility is listed, for it and all below it, as one of WORD_PARENT.
NodeChanges observe_take_changes(Scene *scene);

uint32_t observe_tick_rate(const Scene *scene);
uint32_t observe_slot_count(const Scene *scene);                         // Empty ones included.
const Appearance *observe_appearance(const Scene *scene, uint32_t slot); // NULL if it is empty.
uint32_t observe_audience(const Scene *scene, uint32_t slot); // A player's id, or zero for all.
bool observe_shows(const Scene *scene, uint32_t slot, uint32_t player); // As visibility_shows.

#define OBSERVE_NO_SLOT UINT32_MAX

// A node's place in the tree, as slots.
typedef struct {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;
    bool is_public; // Everyone may see it.
} NodeLinks;

NodeLinks observe_links(const Scene *scene, uint32_t slot);
uint32_t observe_slot_of(const Scene *scene, uint32_t id); // OBSERVE_NO_SLOT if it is gone.

typedef enum {
    FORECAST_NONE,   // Nothing is known: the rules assign it, or it is at rest.
    FORECAST_MOTION, // It goes on from its present value, with a speed and an acceleration.
    FORECAST_TWEEN,
} ForecastKind;

// The scene's best guess at how a number goes on, in ticks as fractional as need be. Replication
// checks every guess against the truth, so a wrong one costs bytes and nothing else.
typedef struct {
    ForecastKind kind;
    double speed; // MOTION: at n ticks from now it has moved speed·n + acceleration·n²/2.
    double acceleration;
    double from; // TWEEN: it is `from` until the start, and `to` after the end.
    double to;
    double start_ticks; // From now, so negative once it has begun.
    double length_ticks;
    Easing easing;
} Forecast;

Forecast observe_forecast(const Scene *scene, uint32_t slot, NumberField field);

// The animation that sets this node's texture, if one does. `start_tick` is counted from now.
bool observe_flipbook(const Scene *scene, uint32_t slot, Flipbook *out);
