// How a player's input moves their node. These are pure functions, so the server and a client that
// looks ahead get the same bits.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/math/vec2.h"
#include "shared/motion/input.h"

typedef enum {
    DRIVE_TOP_DOWN, // The stick gives the velocity.
    DRIVE_KIND_COUNT,
} DriveKind;

typedef struct {
    DriveKind kind;
    uint32_t stick;     // Its number in GameInfo.
    float speed;        // In points a second, with the stick fully over.
    float acceleration; // In points a second each second, or zero to reach any speed at once.
} Drive;

// What a drive reads and changes, in scene space.
typedef struct {
    Vec2 velocity;
} DriveState;

const char *drive_kind_name(DriveKind kind); // As the rules spell it.
MUST_USE Status drive_check(const Drive *drive, Error *error);

// One tick of a drive that has passed drive_check.
DriveState drive_step(const Drive *drive, DriveState state, const InputFrame *input, float seconds);
