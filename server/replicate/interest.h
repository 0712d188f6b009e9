// Which nodes one client should hold. The work follows what it sees, not the size of the scene.
#pragma once

#include "server/replicate/vantage.h"

enum { PIN_DRIVEN, PIN_TARGET, PIN_HUD, PIN_COUNT };

typedef struct {
    uint32_t player; // Zero for a spectator.
    bool is_here;    // The player has joined the scene, which may come after their viewer.
    Vantage vantage;
    uint32_t pin_ids[PIN_COUNT]; // Nodes that are sent wherever they are, or zero.
    uint32_t pin_slots[PIN_COUNT];
    SlotSet in_view; // And not hidden from this player.
    SlotSet present; // Those, the pins, and all that they need.
    SlotSet former;  // `present` before its last change.
} Interest;

MUST_USE bool interest_reserve(Interest *interest, uint32_t slot_count);
void interest_free(Interest *interest);

// Call it after each capture. If it is true, compare `present` with `former`.
bool interest_advance(Interest *interest, const Ledger *ledger);

// How much it matters that news of a slot goes soon: from 1 to INTEREST_WEIGHT_MOST.
enum { INTEREST_WEIGHT_MOST = 1024 };
uint32_t interest_weight(const Interest *interest, const Ledger *ledger, uint32_t slot);
