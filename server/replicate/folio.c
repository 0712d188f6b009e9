#include "server/replicate/folio.h"

#include <stdlib.h>

Folio folio_default(void) {
    const Appearance appearance = appearance_default();
    Folio folio = {0};
    for (uint32_t other = 0; other < FOLIO_OTHER_NUMBERS; other++) {
        const NumberField field = (NumberField)(ENTRY_AXES + other);
        folio.steps[other] =
            track_round((double)appearance.numbers[field] * replica_steps_per_unit(field));
    }
    return folio;
}

void folio_release(Folio *folio) {
    for (int field = 0; folio->declared && field < DECLARED_COUNT; field++) {
        blob_release(folio->declared[field].blob);
    }
    free(folio->declared);
    free(folio->tracks);
    free(folio->ticks);
    folio->ticks = NULL;
    folio->declared = NULL;
    folio->tracks = NULL;
}

static uint32_t place_of(uint32_t field) {
    return field < FIELD_FIRST_WORD ? field - ENTRY_AXES
                                    : FOLIO_OTHER_NUMBERS + field - FIELD_FIRST_WORD;
}

uint32_t folio_since(const Folio *folio, uint32_t field) {
    if (!(folio->changed >> field & 1)) {
        return 0;
    }
    return folio->ticks ? folio->ticks[place_of(field)] : folio->shared_tick;
}

FieldValue folio_get(const Folio *folio, uint32_t field) {
    if (field < FIELD_FIRST_WORD) {
        const struct ReplicaNumber number = folio_number(folio, (NumberField)field);
        return (FieldValue){field, number.since, .track = number.track};
    }
    if (field < FIELD_FIRST_DECLARED) {
        return (FieldValue){field, folio_since(folio, field),
                            .word = folio->words[field - FIELD_FIRST_WORD]};
    }
    const struct ReplicaDeclared declared = folio->declared
                                                ? folio->declared[field - FIELD_FIRST_DECLARED]
                                                : (struct ReplicaDeclared){0};
    return (FieldValue){field, declared.since, .blob = declared.blob};
}

static bool set_since(Folio *folio, uint32_t field, uint32_t since) {
    if (!folio->ticks && (folio->shared_tick == 0 || folio->shared_tick == since)) {
        folio->shared_tick = since;
        return true;
    }
    if (!folio->ticks) {
        folio->ticks = malloc(FOLIO_VALUES * sizeof *folio->ticks);
        if (!folio->ticks) {
            return false;
        }
        for (uint32_t place = 0; place < FOLIO_VALUES; place++) {
            folio->ticks[place] = folio->shared_tick;
        }
    }
    folio->ticks[place_of(field)] = since;
    return true;
}

static bool add_tracks(Folio *folio) {
    folio->tracks = malloc(FOLIO_OTHER_NUMBERS * sizeof *folio->tracks);
    for (uint32_t other = 0; folio->tracks && other < FOLIO_OTHER_NUMBERS; other++) {
        folio->tracks[other] = (Track){.value = folio->steps[other]};
    }
    return folio->tracks != NULL;
}

static bool set_other(Folio *folio, uint32_t other, const Track *track) {
    const bool moves = track->is_tween || !track_is_still(track, 0);
    if (moves && !folio->tracks && !add_tracks(folio)) {
        return false;
    }
    folio->steps[other] = track->value;
    if (folio->tracks) {
        folio->tracks[other] = *track;
    }
    return true;
}

static bool set_declared(Folio *folio, uint32_t which, uint32_t since, Blob *blob) {
    if (!folio->declared) {
        folio->declared = calloc(DECLARED_COUNT, sizeof *folio->declared);
    }
    if (!folio->declared) {
        return false;
    }
    Blob *former = folio->declared[which].blob;
    folio->declared[which] = (struct ReplicaDeclared){since, blob_retain(blob)};
    blob_release(former);
    return true;
}

bool folio_set(Folio *folio, const FieldValue *value) {
    const uint32_t field = value->field;
    folio->changed |= (FieldSet)1 << field;
    if (field < ENTRY_AXES) {
        folio->axes[field] = (struct ReplicaNumber){value->since, value->track};
    } else if (field < FIELD_FIRST_WORD) {
        return set_since(folio, field, value->since) &&
               set_other(folio, field - ENTRY_AXES, &value->track);
    } else if (field < FIELD_FIRST_DECLARED) {
        folio->words[field - FIELD_FIRST_WORD] = value->word;
        return set_since(folio, field, value->since);
    } else {
        return set_declared(folio, field - FIELD_FIRST_DECLARED, value->since, value->blob);
    }
    return true;
}
