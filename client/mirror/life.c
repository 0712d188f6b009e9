#include "client/mirror/life.h"

#include <string.h>

// Twice what a second holds if every field changes in each of 120 snapshots.
enum { LOG_MAX = 2 * 120 * (NUMBER_COUNT + WORD_COUNT + DECLARED_COUNT) };

Life *life_create(uint32_t id, uint32_t born_tick) {
    Life *life = malloc(sizeof *life);
    if (life) {
        *life = (Life){
            .shown_tick = TICK_NEVER,
            .removed_tick = TICK_NEVER,
            .sample = {.appearance = appearance_default(), .born_tick = born_tick},
            .base = replica_default(),
            .id = id,
            .born_tick = born_tick,
        };
    }
    return life;
}

static void release_value(const FieldValue *value) {
    if (value->field >= FIELD_FIRST_DECLARED) {
        blob_release(value->blob);
    }
}

void life_destroy(Life *life) {
    for (uint32_t i = 0; i < life->log.count; i++) {
        release_value(&life->log.items[i]);
    }
    array_free(&life->log);
    replica_release(&life->base);
    appearance_release(&life->sample.appearance);
    free(life->flipbook);
    free(life);
}

FieldValue life_value_at(const Life *life, uint32_t field, uint32_t tick) {
    for (uint32_t i = life->logged >> field & 1 ? life->log.count : 0; i-- > 0;) {
        if (life->log.items[i].field == field && life->log.items[i].since <= tick) {
            return life->log.items[i];
        }
    }
    return replica_get(&life->base, field);
}

bool life_record(Life *life, const FieldValue *value) {
    if (life_value_at(life, value->field, value->since).since >= value->since) {
        return true;
    }
    if (life->log.count == LOG_MAX || !array_reserve(&life->log, life->log.count + 1)) {
        return false;
    }
    uint32_t place = life->log.count++;
    for (; place > 0 && life->log.items[place - 1].since > value->since; place--) {
        life->log.items[place] = life->log.items[place - 1];
    }
    life->log.items[place] = *value;
    if (value->field >= FIELD_FIRST_DECLARED) {
        blob_retain(value->blob);
    }
    life->logged |= (FieldSet)1 << value->field;
    return true;
}

uint32_t life_checksum(const Life *life, uint32_t slot, uint32_t tick) {
    uint32_t sum = 0;
    for (FieldSet fields = life->base.changed | life->logged; fields;) {
        const FieldValue value = life_value_at(life, replica_next_field(&fields), tick);
        sum += value.since ? replica_value_checksum(slot, &value) : 0;
    }
    return sum;
}

void life_forget_before(Life *life, uint32_t tick) {
    uint32_t folded = 0;
    for (; folded < life->log.count && life->log.items[folded].since <= tick; folded++) {
        replica_set(&life->base, &life->log.items[folded]);
        release_value(&life->log.items[folded]);
    }
    if (folded == 0) {
        return;
    }
    life->log.count -= folded;
    memmove(life->log.items, life->log.items + folded, life->log.count * sizeof *life->log.items);
    life->stale |= life->logged;
    life->logged = 0;
    for (uint32_t i = 0; i < life->log.count; i++) {
        life->logged |= (FieldSet)1 << life->log.items[i].field;
    }
    if (life->log.count == 0) {
        array_free(&life->log);
    }
}
