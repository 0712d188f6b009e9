// Drives at work on bodies. The server and a client that predicts both go through these.
#pragma once

#include "shared/motion/drive.h"
#include "shared/physics/world.h"

// One tick of any kind but the platformer, at some time before the physics step.
void drive_body_steer(World *world, BodyId id, const Drive *drive, const InputFrame *input,
                      float seconds);

// A platformer's body takes the step with no friction and no rotation.
void drive_body_set_grip(World *world, BodyId id, float friction, bool allows_rotation);

// The platformer's halves, just before and just after the step. True if they placed the body.
bool drive_body_walk(World *world, BodyId id, const Drive *drive, DriveState *state,
                     const InputFrame *input, float seconds);
bool drive_body_land(World *world, BodyId id, const Drive *drive, DriveState *state, float seconds);
