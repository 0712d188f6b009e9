// Which bodies a step visits. A body is active from its birth, and after any change to it; one
// that cannot move, or sleeps, settles into a tree, and then costs nothing until something comes
// near.
#pragma once

#include "shared/physics/state.h"

// Makes room for one more body, so that neither enrolling nor waking can fail.
MUST_USE bool roster_reserve(Roster *roster);
void roster_enroll(World *world, const Body *body);
void roster_withdraw(World *world, Body *body);

// Call this before changing a body.
void roster_wake(World *world, Body *body);
// Only has steps visit it again.
void roster_activate(World *world, Body *body);

// Leaves `active` holding each active body once, in order of owner.
void roster_tidy(World *world);

static inline bool roster_can_settle(const Body *body) {
    if (body->flags & (BODY_DYNAMIC | BODY_HANDLED_FLAGS | BODY_STIRRED)) {
        return body->flags & BODY_ASLEEP;
    }
    return body->velocity.x == 0 && body->velocity.y == 0 && body->spin == 0;
}

// Ends a step in which `idle_pieces` were visited for nothing. Once such waste has cost as much
// as a new tree, builds one. False when memory runs out.
MUST_USE bool roster_settle(World *world, uint32_t idle_pieces);

void roster_free(Roster *roster);
