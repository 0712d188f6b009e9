// How a player's input moves their node. These are pure functions, so the server and a client that
// looks ahead get the same bits. docs/drives.md describes each kind and option.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/math/vec2.h"
#include "shared/motion/input.h"
#include "shared/physics/surfaces.h"

#define DRIVE_SPEED_MAX 1e5F

typedef enum {
    DRIVE_TOP_DOWN,       // The stick gives the velocity.
    DRIVE_THRUST,         // The stick turns, and pushes forward.
    DRIVE_TOWARD_POINTER, // It goes to the pointer and stops there.
    DRIVE_PLATFORMER,     // It runs and jumps.
    DRIVE_KIND_COUNT,
} DriveKind;

// In points, seconds and radians. An acceleration of zero reaches any speed at once.
typedef struct {
    DriveKind kind;
    uint32_t stick;  // Its number in GameInfo.
    uint32_t button; // The bit of the one that thrusts, follows or jumps; or zero.
    float speed;
    float acceleration;
    float drag;
    float turn_speed;
    float turn_acceleration;
    float facing;
    float stop_distance;
    float air_acceleration;
    float max_slope;
    float jump_height;
    float jump_cut;
    float jump_buffer;
    float coyote_time;
    float fall_speed;
} Drive;

// One of the numbers in a Drive.
typedef struct {
    const char *name;
    size_t offset;
    float lowest;
    float highest;
    uint32_t kinds; // A bit for each kind that has it.
    float defaults[DRIVE_KIND_COUNT];
} DriveOption;

enum { DRIVE_OPTION_COUNT = 14 };
extern const DriveOption DRIVE_OPTIONS[DRIVE_OPTION_COUNT];

float drive_option(const Drive *drive, const DriveOption *option);
void drive_set_option(Drive *drive, const DriveOption *option, float value);

// What a drive reads and changes, in scene space. With a body, the caller fills in `velocity` and
// `spin` from it before each call, and gives them back to it afterwards.
typedef struct {
    Vec2 velocity;
    float spin;

    // The rest is the platformer's.
    uint32_t ground; // The owner of what it stands on; zero in the air.
    Vec2 normal;     // Of that ground.
    Vec2 carry;      // The velocity of the ground that it last walked on.
    Vec2 left_at;    // `velocity` as the last call left it, so that a push from elsewhere shows.
    float coyote;    // The seconds left in which it may still jump.
    float buffer;    // The seconds left for which a press is remembered.
    bool walking;    // It began this tick on the ground, and did not jump.
    bool rising;     // From a jump that letting go would cut short.
    bool held;       // The button, in the last tick.
} DriveState;

// Where the node is, in scene space. Only the platformer reads `gravity` and `surfaces`.
typedef struct {
    Vec2 position;
    float rotation;
    Vec2 gravity;
    const Surfaces *surfaces; // Within drive_reach.
} DrivePlace;

// What the caller does to the body, besides giving it the state's velocity and spin.
typedef struct {
    DriveState state;
    Vec2 acceleration; // To apply as a force in the coming step.
    Vec2 shift;        // To move it by at once.
    bool drops;        // Through the one-way bodies that it is on.
} DriveResult;

const char *drive_kind_name(DriveKind kind); // As the rules spell it.
Drive drive_default(DriveKind kind);
MUST_USE Status drive_check(const Drive *drive, Error *error);

// Whether it sets the spin.
static inline bool drive_turns(const Drive *drive) {
    return drive->turn_speed > 0;
}

// One tick of a drive that has passed drive_check, before the physics step.
DriveResult drive_step(const Drive *drive, DriveState state, const InputFrame *input,
                       const DrivePlace *place, float seconds);

// The platformer alone needs these. Its body takes the step with no friction and no rotation, and
// drive_land then finds its feet. Both calls need the surfaces as they are at that moment.
float drive_reach(const Drive *drive, const DriveState *state, float seconds);
DriveResult drive_land(const Drive *drive, DriveState state, const DrivePlace *place,
                       float seconds);
