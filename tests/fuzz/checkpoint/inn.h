// A lobby on a virtual network, which takes in one piece of luggage.
#pragma once

#include "server/delivery/parcel.h"
#include "server/match/game.h"
#include "shared/base/writer.h"

enum { INN_GUESTS = 3 }; // They have network_keys(1) and so on, and the last is a spectator.

// Adopts the match, lets its guests come back and play, and packs it again. False if it is refused.
bool inn_lodge(const Game *game, const Parcel *parcel, const uint8_t *luggage, size_t size);
