// Taps and changes to widgets, from when they are made until their handlers have run. Whether a
// player may make one is decided in its tick, from the scene alone, so a replay decides the same.
#pragma once

#include "server/rules/rules.h"
#include "shared/node/gesture.h"

enum { GESTURES_PER_PLAYER_MAX = 16 }; // That wait for one tick.

// False, changing nothing, if the player is not in the scene or has too many waiting.
bool gestures_add(Rules *rules, PlayerId player, const Gesture *gesture);

// Runs those that wait. Any that their handlers add wait for the next call.
MUST_USE Status gestures_run(Rules *rules, Error *error);

// Those that wait, as one value.
bool gestures_are_waiting(const Rules *rules);
void gestures_encode(const Rules *rules, Writer *writer);
void gestures_restore(Rules *rules, Reader *reader); // After the scene. Damage fails the reader.

// Methods of a player.
int gestures_tap(lua_State *lua);
int gestures_change(lua_State *lua);
int gestures_submit(lua_State *lua);
