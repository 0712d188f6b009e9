// What a driven node can run into in about the next second, kept as the setting that its client is
// sent. Things that move are followed from call to call, so that the setting can stand.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/prediction.h"
#include "server/sim/player.h"
#include "shared/base/array.h"

typedef struct {
    uint32_t owner;
    PredictionPose base; // As the setting has it.
    PredictionPose last; // When it was last observed.
    bool is_moving;
    bool was_rebased; // The client may hold a setting with another `base`.
    Vec2 velocity;    // In points a tick, between the last two looks.
} Neighbour;

// All zero is ready. Callers only read the first two fields.
typedef struct {
    uint32_t serial; // Rises with each change to the setting, from 1.
    ARRAY(uint8_t) setting;
    ARRAY(Neighbour) neighbours; // In order of owner.
    uint32_t node;
    uint32_t body;
    uint32_t ground;
    Drive drive;
    Vec2 center;
    float wanted_reach;
    float reach; // Less than is wanted where things are crowded.
    bool is_predictable;
    uint32_t survey_tick;
    uint32_t last_tick;
} Surroundings;

void surroundings_free(Surroundings *surroundings);

// Brings the setting up to date, and fills in `state` from its node on; the rest is zero. The node
// is zero if there is none that can be predicted. `held` is the serial of the setting that the
// client has.
void surroundings_observe(Surroundings *surroundings, const Scene *scene, const Player *player,
                          uint32_t held, PredictionState *state);
