// A question to the store, whose answer is made on the store's thread and picked up on the asker's.
#pragma once

#include <stdatomic.h>

#include "server/rules/passbook.h"
#include "server/store/store.h"

typedef struct {
    atomic_int owners; // The asker, and the store until it has answered.
    bool failed;
    Blob *saved;                                  // NULL if the player has none.
    ScoreTable table;                             // Only its rows, which name no player...
    uint8_t keys[PASSBOOK_ROWS][STORE_KEY_BYTES]; // ...but these.
} Enquiry;

// NULL if the store's queue is full or memory ran out.
Enquiry *enquiry_ask_progress(Store *store, const char *game, const uint8_t key[STORE_KEY_BYTES]);
Enquiry *enquiry_ask_scores(Store *store, const char *game, const char *table);

bool enquiry_is_answered(const Enquiry *enquiry); // Read nothing of it before. Accepts NULL.
void enquiry_release(Enquiry *enquiry);           // Answered or not. Accepts NULL.
