#include "protocol/replica.h"

#include "shared/base/hash.h"

Replica replica_default(void) {
    const Appearance appearance = appearance_default();
    Replica replica = {0};
    for (NumberField field = 0; field < NUMBER_COUNT; field++) {
        replica.numbers[field].track.value =
            track_round((double)appearance.numbers[field] * replica_steps_per_unit(field));
    }
    return replica;
}

void replica_release(Replica *replica) {
    for (int field = 0; field < DECLARED_COUNT; field++) {
        blob_release(replica->declared[field].blob);
        replica->declared[field].blob = NULL;
    }
}

FieldValue replica_get(const Replica *replica, uint32_t field) {
    if (field < FIELD_FIRST_WORD) {
        const struct ReplicaNumber *number = &replica->numbers[field];
        return (FieldValue){field, number->since, .track = number->track};
    }
    if (field < FIELD_FIRST_DECLARED) {
        const struct ReplicaWord *word = &replica->words[field - FIELD_FIRST_WORD];
        return (FieldValue){field, word->since, .word = word->value};
    }
    const struct ReplicaDeclared *declared = &replica->declared[field - FIELD_FIRST_DECLARED];
    return (FieldValue){field, declared->since, .blob = declared->blob};
}

void replica_set(Replica *replica, const FieldValue *value) {
    const uint32_t field = value->field;
    replica->changed |= (FieldSet)1 << field;
    if (field < FIELD_FIRST_WORD) {
        replica->numbers[field] = (struct ReplicaNumber){value->since, value->track};
    } else if (field < FIELD_FIRST_DECLARED) {
        replica->words[field - FIELD_FIRST_WORD] = (struct ReplicaWord){value->since, value->word};
    } else {
        struct ReplicaDeclared *declared = &replica->declared[field - FIELD_FIRST_DECLARED];
        Blob *former = declared->blob;
        *declared = (struct ReplicaDeclared){value->since, blob_retain(value->blob)};
        blob_release(former);
    }
}

static uint64_t pair(int32_t high, int32_t low) {
    return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

uint32_t replica_value_checksum(uint32_t slot, const FieldValue *value) {
    uint64_t hash = hash_add(0, (uint64_t)(slot * FIELD_LIMIT + value->field) << 32 | value->since);
    if (value->field < FIELD_FIRST_WORD) {
        const Track *track = &value->track;
        hash = hash_add(hash, pair(track->value, track->is_tween ? track->target : track->speed));
        hash = track->is_tween
                   ? hash_add(hash_add(hash, pair(track->start, track->length)), track->easing)
                   : hash_add(hash, pair(0, track->acceleration));
    } else if (value->field < FIELD_FIRST_DECLARED) {
        hash = hash_add(hash, value->word);
    } else {
        hash = hash_add(hash, value->blob ? value->blob->hash : 0);
    }
    return (uint32_t)hash;
}
