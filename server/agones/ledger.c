#include "server/agones/ledger.h"

#include <string.h>

void ledger_free(Ledger *ledger) {
    array_free(&ledger->entries);
    *ledger = (Ledger){0};
}

static void mark_present(Ledger *ledger, const char *text) {
    LedgerEntry fresh = {.is_present = true};
    if (!text[0] || strlen(text) >= sizeof fresh.value.text) {
        return;
    }
    uint32_t low = 0, high = ledger->entries.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const int order = strcmp(text, ledger->entries.items[middle].value.text);
        if (order == 0) {
            ledger->entries.items[middle].is_present = true;
            return;
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    memcpy(fresh.value.text, text, strlen(text) + 1);
    if (array_push(&ledger->entries, fresh)) {
        LedgerEntry *place = ledger->entries.items + low;
        memmove(place + 1, place, (ledger->entries.count - 1 - low) * sizeof *place);
        *place = fresh;
    }
}

static void finish_update(Ledger *ledger) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ledger->entries.count; i++) {
        LedgerEntry *entry = &ledger->entries.items[i];
        entry->is_present = false;
        if (entry->is_listed || entry->is_hosted) {
            ledger->entries.items[kept++] = *entry;
        }
    }
    ledger->entries.count = kept;
}

void ledger_note_listed(Ledger *ledger, const Sighting *sighting, double now) {
    for (uint32_t i = 0; i < sighting->values.count; i++) {
        mark_present(ledger, sighting->values.items[i].text);
    }
    for (uint32_t i = 0; i < ledger->entries.count; i++) {
        LedgerEntry *entry = &ledger->entries.items[i];
        if (entry->is_listed != entry->is_present) {
            entry->is_listed = entry->is_present;
            entry->due = entry->is_listed ? now + LEDGER_UNCLAIMED_SECONDS : now;
        }
    }
    ledger->listed = sighting->values.count;
    ledger->capacity = sighting->capacity;
    finish_update(ledger);
}

void ledger_note_hosted(Ledger *ledger, const Tenants *tenants, double now) {
    for (uint32_t i = 0; i < tenants->count; i++) {
        mark_present(ledger, tenants->items[i].value);
    }
    for (uint32_t i = 0; i < ledger->entries.count; i++) {
        LedgerEntry *entry = &ledger->entries.items[i];
        if (entry->is_hosted != entry->is_present) {
            entry->is_hosted = entry->is_present;
            // The first player may well arrive before the watch shows the allocation.
            entry->due = entry->is_hosted ? now + LEDGER_PATIENCE_SECONDS : now;
        }
    }
    finish_update(ledger);
}

bool ledger_next(Ledger *ledger, double now, const char **value, bool *adds) {
    const bool has_room = ledger->listed < ledger->capacity;
    for (uint32_t i = 0; i < ledger->entries.count; i++) {
        LedgerEntry *entry = &ledger->entries.items[i];
        if (entry->is_listed != entry->is_hosted && now >= entry->due &&
            (entry->is_listed || has_room)) {
            entry->due = now + LEDGER_PATIENCE_SECONDS;
            *value = entry->value.text;
            *adds = entry->is_hosted;
            return true;
        }
    }
    return false;
}
