#include "client/mirror/census.h"

#define ID (FIELD_FIRST_WORD + WORD_ID)

enum {
    BYTES_MAX = 512 << 20,
    LIVES_IN_SLOT_MAX = 256, // A server that has run out of slots reuses one in each snapshot.
};

void census_clear(Census *census) {
    for (uint32_t i = 0; i < census->lives.count; i++) {
        life_destroy(census->lives.items[i]);
    }
    array_free(&census->lives);
    array_free(&census->slots);
    *census = (Census){.lost_shown_life = true};
}

static Life *life_born_by(const CensusSlot *slot, uint32_t tick) {
    Life *life = slot->newest;
    while (life && life->born_tick > tick) {
        life = life->earlier;
    }
    return life;
}

static void end_life(Life *life, uint32_t tick) {
    if (life && tick < life->removed_tick) {
        life->removed_tick = tick;
    }
}

// Finds the life that began at that tick, or adds it. A birth also ends the slot's former life,
// whose removal may have been lost.
static Status find_birth(Census *census, CensusSlot *slot, const FieldValue *id, Life **out) {
    Life **link = &slot->newest;
    uint32_t next_birth = TICK_NEVER;
    uint32_t count = 0;
    for (const Life *life = slot->newest; life; life = life->earlier) {
        count++;
    }
    for (; *link && (*link)->born_tick > id->since; link = &(*link)->earlier) {
        next_birth = (*link)->born_tick;
    }
    if (*link && (*link)->born_tick == id->since) {
        *out = *link;
        return STATUS_OK;
    }
    if (id->word == 0 || count == LIVES_IN_SLOT_MAX) {
        return id->word == 0 ? STATUS_INVALID : STATUS_FULL;
    }
    Life *life = life_create(id->word, id->since);
    if (!life || !array_push(&census->lives, life)) {
        free(life);
        return STATUS_NO_MEMORY;
    }
    census->bytes += sizeof *life;
    end_life(*link, id->since);
    end_life(life, next_birth);
    end_life(life, slot->removed_tick > id->since ? slot->removed_tick : TICK_NEVER);
    life->earlier = *link;
    *link = *out = life;
    return STATUS_OK;
}

static size_t bytes_of_value(const FieldValue *value) {
    const bool has_blob = value->field >= FIELD_FIRST_DECLARED && value->blob;
    return sizeof *value + (has_blob ? sizeof *value->blob + value->blob->size : 0);
}

static Status record_value(Census *census, Life *life, FieldValue value, bool is_nudge) {
    if (is_nudge) {
        const FieldValue before = life_value_at(life, value.field, value.since);
        const Nudge nudge = {value.track.value, value.track.speed};
        // A nudge that cannot apply means a wrong mirror, which the checksums will have repaired.
        if (before.since >= value.since ||
            !entry_apply_nudge(&before, value.since, nudge, &value.track)) {
            return STATUS_OK;
        }
    }
    const uint32_t logged = life->log.count;
    if (!life_record(life, &value)) {
        return STATUS_FULL;
    }
    census->bytes += life->log.count > logged ? bytes_of_value(&value) : 0;
    return STATUS_OK;
}

static Status record_entry(Census *census, Life *life, const Entry *entry) {
    uint32_t newest = 0;
    for (FieldSet fields = entry->fields; fields;) {
        const FieldValue *value = &entry->values[replica_next_field(&fields)];
        const Status status = record_value(census, life, *value, entry->is_nudge);
        if (status != STATUS_OK) {
            return status;
        }
        newest = value->since > newest ? value->since : newest;
    }
    // Before its newest change, some of a node that was first seen late is unknown.
    const FieldSet birth = FIELD_OF_WORD(WORD_ID) | FIELD_OF_WORD(WORD_PARENT);
    if ((entry->fields & birth) == birth && newest < life->shown_tick) {
        life->shown_tick = newest;
    }
    return STATUS_OK;
}

Status census_apply(Census *census, const Entry *entry, uint32_t tick) {
    if (census->bytes > BYTES_MAX) {
        return STATUS_FULL;
    }
    if (!array_reserve(&census->slots, entry->slot + 1)) {
        return STATUS_NO_MEMORY;
    }
    if (entry->slot >= census->slots.count) {
        census->slots.count = entry->slot + 1;
    }
    CensusSlot *slot = &census->slots.items[entry->slot];
    if (entry->removed_tick) {
        end_life(life_born_by(slot, entry->removed_tick - 1), entry->removed_tick);
        if (entry->removed_tick > slot->removed_tick) {
            slot->removed_tick = entry->removed_tick;
        }
        return STATUS_OK;
    }
    Life *life = life_born_by(slot, tick);
    if (entry->fields & FIELD_OF_WORD(WORD_ID)) {
        const Status status = find_birth(census, slot, &entry->values[ID], &life);
        if (status != STATUS_OK) {
            return status;
        }
    }
    return life ? record_entry(census, life, entry) : STATUS_OK;
}

uint32_t census_checksum(const Census *census, SnapshotChecksum range, uint32_t tick) {
    uint32_t sum = 0;
    for (uint32_t slot = range.first_slot;
         slot < range.first_slot + range.slot_count && slot < census->slots.count; slot++) {
        const Life *life = life_born_by(&census->slots.items[slot], tick);
        sum += life && tick < life->removed_tick ? life_checksum(life, slot, tick) : 0;
    }
    return sum;
}

static size_t bytes_of_life(const Life *life) {
    size_t bytes = sizeof *life;
    for (FieldSet fields = life->base.changed & FIELDS_DECLARED; fields;) {
        const FieldValue value = replica_get(&life->base, replica_next_field(&fields));
        bytes += bytes_of_value(&value);
    }
    for (uint32_t i = 0; i < life->log.count; i++) {
        bytes += bytes_of_value(&life->log.items[i]);
    }
    return bytes;
}

void census_forget_before(Census *census, uint32_t tick) {
    for (uint32_t slot = 0; slot < census->slots.count; slot++) {
        for (Life **link = &census->slots.items[slot].newest; *link;) {
            if ((*link)->removed_tick <= tick) {
                *link = (*link)->earlier;
            } else {
                link = &(*link)->earlier;
            }
        }
    }
    uint32_t kept = 0;
    census->bytes = 0;
    for (uint32_t i = 0; i < census->lives.count; i++) {
        Life *life = census->lives.items[i];
        if (life->removed_tick <= tick) {
            census->lost_shown_life |= life->is_shown;
            life_destroy(life);
        } else {
            life_forget_before(life, tick);
            census->bytes += bytes_of_life(life);
            census->lives.items[kept++] = life;
        }
    }
    census->lives.count = kept;
}
