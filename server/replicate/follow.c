#include "server/replicate/follow.h"

#define TEXTURE FIELD_OF_WORD(WORD_TEXTURE)
#define SIZE (FIELD_OF_NUMBER(NUMBER_WIDTH) | FIELD_OF_NUMBER(NUMBER_HEIGHT))

static void change(LedgerNode *node, FieldValue value) {
    node->is_starved |= !folio_set(&node->folio, &value);
    node->changed_tick = value.since;
    if (value.field >= ENTRY_AXES) {
        node->rest_changed_tick = value.since;
    }
}

static void follow_words(LedgerNode *node, const Appearance *truth, FieldSet fields,
                         uint32_t tick) {
    while (fields) {
        const uint32_t field = replica_next_field(&fields);
        const uint32_t word = field - FIELD_FIRST_WORD;
        // Even a root is told its parent, since that is how a client knows it has a birth's start.
        const bool is_owed = word == WORD_PARENT && node->turned_tick == tick;
        if (is_owed || node->folio.words[word] != truth->words[word]) {
            change(node, (FieldValue){field, tick, .word = truth->words[word]});
        }
    }
}

static void declare(LedgerNode *node, uint32_t declared, Blob *blob, uint32_t tick) {
    REQUIRE(!blob || blob->size <= DECLARED_BYTES_MAX);
    const uint32_t field = FIELD_FIRST_DECLARED + declared;
    if (!blob_equal(folio_get(&node->folio, field).blob, blob)) {
        change(node, (FieldValue){field, tick, .blob = blob});
    }
}

// The scene counts whole microseconds, so on the edge of a frame either neighbour will do.
static bool flipbook_agrees(const FlipbookPlayer *book, uint32_t tick, uint32_t texture) {
    return flipbook_texture_at(book, tick) == texture ||
           flipbook_texture_at(book, tick - 0.002) == texture ||
           flipbook_texture_at(book, tick + 0.002) == texture;
}

static bool flipbook_is_over(const FlipbookPlayer *book, uint32_t tick) {
    return !book->loops && tick >= book->start_tick + book->length_ticks;
}

// With no flip-book to be had, for want of memory too, the frames go one by one.
static void replace_flipbook(const Ledger *ledger, LedgerNode *node, uint32_t texture) {
    Flipbook book;
    Blob *blob = NULL;
    if (observe_flipbook(ledger->scene, node->scene_slot, &book)) {
        book.start_tick += ledger->tick;
        blob = flipbook_encode(&book);
    }
    free(node->flipbook);
    node->flipbook = flipbook_open(blob);
    if (node->flipbook && !flipbook_agrees(node->flipbook, ledger->tick, texture)) {
        free(node->flipbook);
        node->flipbook = NULL;
    }
    declare(node, DECLARED_FLIPBOOK, node->flipbook ? blob : NULL, ledger->tick);
    blob_release(blob);
}

static void follow_texture(const Ledger *ledger, LedgerNode *node, const Appearance *truth) {
    const uint32_t texture = truth->words[WORD_TEXTURE];
    const FlipbookPlayer *book = node->flipbook;
    // A finished flip-book that resizes must go, or it would hide later changes of size.
    const bool holds = book ? flipbook_agrees(book, ledger->tick, texture) &&
                                  !(book->resizes && flipbook_is_over(book, ledger->tick))
                            : node->folio.words[WORD_TEXTURE] == texture;
    if (!holds) {
        replace_flipbook(ledger, node, texture);
    }
    node->moving &= ~TEXTURE;
    if (!node->flipbook) {
        follow_words(node, truth, TEXTURE, ledger->tick);
    } else if (!flipbook_is_over(node->flipbook, ledger->tick)) {
        node->moving |= TEXTURE;
    }
}

static void start_track(const Ledger *ledger, LedgerNode *node, NumberField field, double steps,
                        FieldSet assigned) {
    const struct ReplicaNumber former = folio_number(&node->folio, field);
    const bool has_jumped =
        node->rest_changed_tick == ledger->tick &&
        (folio_since(&node->folio, FIELD_FIRST_WORD + WORD_TELEPORTS) == ledger->tick ||
         folio_since(&node->folio, FIELD_FIRST_WORD + WORD_PARENT) == ledger->tick);
    const FitRequest request = {
        .field = field,
        .truth_steps = steps,
        .forecast = observe_forecast(ledger->scene, node->scene_slot, field),
        .tick = ledger->tick,
        .last_capture_tick = ledger->last_tick,
        .may_be_gliding = (assigned & FIELD_OF_NUMBER(field)) && !has_jumped,
    };
    change(node, (FieldValue){field, ledger->tick, .track = fit_track(&request, &former)});
    if ((uint32_t)field < ENTRY_AXES) {
        const bool has_nudge =
            entry_make_nudge(&former, &node->folio.axes[field], &node->nudges[field]);
        node->nudge_needs[field] = has_nudge ? former.since : UINT32_MAX;
    }
}

static void follow_numbers(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                           FieldSet fields, FieldSet assigned) {
    const uint32_t tick = ledger->tick;
    FieldSet moving = node->moving & ~FIELDS_NUMBERS;
    while (fields) {
        const NumberField field = (NumberField)replica_next_field(&fields);
        struct ReplicaNumber number = folio_number(&node->folio, field);
        const double steps = fit_steps(field, truth->numbers[field]);
        if (fit_error(&number, field, tick, steps) > fit_tolerance(field)) {
            start_track(ledger, node, field, steps, assigned);
            number = folio_number(&node->folio, field);
        }
        moving |= (FieldSet)!track_is_still(&number.track, tick - number.since) << field;
    }
    node->moving = moving;
}

// Returns the fields to go on with: a flip-book that resizes stands in for the size.
static FieldSet follow_the_rest(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                                FieldSet fields) {
    follow_words(node, truth, fields & FIELDS_WORDS & ~TEXTURE, ledger->tick);
    FieldSet declarations = fields & FIELDS_DECLARED & ~FIELD_OF_DECLARED(DECLARED_FLIPBOOK);
    while (declarations) {
        const uint32_t declared = replica_next_field(&declarations) - FIELD_FIRST_DECLARED;
        declare(node, declared, truth->declared[declared], ledger->tick);
    }
    if (fields & TEXTURE) {
        follow_texture(ledger, node, truth);
        fields |= SIZE;
    }
    return node->flipbook && node->flipbook->resizes ? fields & ~SIZE : fields;
}

void follow_node(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                 FieldSet assigned) {
    FieldSet fields = assigned | node->moving;
    node->checked_tick = ledger->tick;
    if (fields & ~(FieldSet)ENTRY_AXES_ALL) {
        fields = follow_the_rest(ledger, node, truth, fields);
    }
    follow_numbers(ledger, node, truth, fields & FIELDS_NUMBERS, assigned);
}

// A tween's length is rounded, so it may have a sliver of a tick still to go.
static bool ends_on(const struct ReplicaNumber *number, NumberField field, uint32_t tick,
                    double steps) {
    return track_is_still(&number->track, tick + 1 - number->since) &&
           fit_error(number, field, tick + 1, steps) <= 0.5;
}

static bool is_at_rest(Forecast forecast) {
    return forecast.kind == FORECAST_NONE ||
           (forecast.kind == FORECAST_TWEEN && forecast.start_ticks > 0);
}

void follow_arrivals(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                     FieldSet arrived) {
    if (node->flipbook && node->flipbook->resizes) {
        arrived &= ~SIZE;
    }
    while (arrived) {
        const NumberField field = (NumberField)replica_next_field(&arrived);
        const double steps = fit_steps(field, truth->numbers[field]);
        const struct ReplicaNumber number = folio_number(&node->folio, field);
        if (!ends_on(&number, field, ledger->tick, steps) &&
            is_at_rest(observe_forecast(ledger->scene, node->scene_slot, field))) {
            start_track(ledger, node, field, steps, 0);
        }
    }
}

void follow_pack_nudges(LedgerNode *node) {
    uint32_t needs = node->rest_changed_tick;
    uint32_t axes = 0;
    for (uint32_t axis = 0; axis < ENTRY_AXES; axis++) {
        const uint32_t since = node->folio.axes[axis].since;
        const bool is_new = since == node->changed_tick;
        const uint32_t need = is_new ? node->nudge_needs[axis] : since;
        needs = need > needs ? need : needs;
        axes |= (uint32_t)is_new << axis;
    }
    const bool is_packed =
        needs < node->changed_tick && entry_pack_nudges(axes, node->nudges, &node->latest);
    node->latest_needs = is_packed ? needs : UINT32_MAX;
}
