// The table of saved actions. Each is read back through its own maker, which checks it.
#include <string.h>

#include "server/sim/action_parts.h"
#include "server/sim/save_parts.h"
#include "shared/base/hash.h"
#include "shared/node/flipbook.h"

#define DURATION_MAX ((int64_t)ACTION_SECONDS_MAX * MICROSECONDS_PER_SECOND)

static uint32_t number_action(SceneEncoder *encoder, const Action *action);

static void write_items(SceneEncoder *encoder, const Action *action, Writer *writer) {
    const size_t width = action_has_parts(action) ? 1 : action->kind == ACTION_ANIMATE ? 4 : 2;
    writer_array(writer, width * action->count);
    for (uint32_t i = 0; i < action->count; i++) {
        if (action_has_parts(action)) {
            writer_uint(writer, number_action(encoder, action->parts[i].action));
        } else if (action->kind == ACTION_FOLLOW) {
            writer_number(writer, action->waypoints[i].point.x);
            writer_number(writer, action->waypoints[i].point.y);
        } else if (action->kind == ACTION_ANIMATE) {
            save_write_name(&encoder->hooks, NAME_TEXTURE, action->frames[i].texture, writer);
            writer_number(writer, action->frames[i].size.x);
            writer_number(writer, action->frames[i].size.y);
            writer_int(writer, action->frames[i].end);
        } else {
            writer_uint(writer, action->targets[i].field);
            writer_wide_number(writer, action->targets[i].value);
        }
    }
}

static void write_arguments(const SaveHooks *hooks, Reference arguments, Writer *writer) {
    if (arguments && hooks->encode_arguments) {
        hooks->encode_arguments(hooks->context, arguments, writer);
    } else {
        writer_nil(writer);
    }
}

// Its parts have their numbers already, so no other record comes in between.
static void write_record(SceneEncoder *encoder, const Action *action, Writer *writer) {
    writer_array(writer, 4);
    writer_uint(writer, action->kind);
    writer_int(writer, action->duration);
    if (action->kind == ACTION_CALL) {
        save_write_name(&encoder->hooks, NAME_HANDLER, action->call.handler, writer);
        write_arguments(&encoder->hooks, action->call.arguments, writer);
    } else if (action->kind == ACTION_CUSTOM) {
        save_write_name(&encoder->hooks, NAME_HANDLER, action->call.handler, writer);
        writer_bool(writer, action->backwards);
    } else if (action->kind == ACTION_SOUND) {
        save_write_text(writer, action->name);
        writer_number(writer, action->volume);
    } else {
        const int64_t detail = action->kind == ACTION_REPEAT ? action->repeats
                               : action->kind == ACTION_ANIMATE
                                   ? action->resize + 2 * action->restore
                                   : (int64_t)action->easing;
        writer_int(writer, detail);
        write_items(encoder, action, writer);
    }
}

// An IdMap cannot take zero.
static uint32_t next_key(uint64_t key) {
    return (uint32_t)(key % UINT32_MAX) + 1;
}

// Gives the record from `start` on a number, or drops it for an earlier one that is the same.
static uint32_t number_record(SceneEncoder *encoder, size_t start) {
    Writer *table = &encoder->table;
    const size_t size = table->size - start;
    uint32_t key = next_key(hash_add_bytes(0, table->bytes + start, size));
    for (uint32_t number; id_map_get(&encoder->by_content, key, &number); key = next_key(key)) {
        const size_t from = number ? encoder->ends.items[number - 1] : 0;
        if (encoder->ends.items[number] - from == size &&
            memcmp(table->bytes + from, table->bytes + start, size) == 0) {
            table->size = start;
            return number;
        }
    }
    const uint32_t number = encoder->ends.count;
    table->failed |=
        !array_push(&encoder->ends, table->size) || !id_map_put(&encoder->by_content, key, number);
    return number;
}

// Sets `*key` to where the action is in `by_address`, or to where it would go.
static const KnownAction *find_known(const SceneEncoder *encoder, const Action *action,
                                     uint32_t *key) {
    *key = next_key(hash_add(0, (uintptr_t)action));
    for (uint32_t place; id_map_get(&encoder->by_address, *key, &place); *key = next_key(*key)) {
        if (encoder->known.items[place].action == action) {
            return &encoder->known.items[place];
        }
    }
    return NULL;
}

static uint32_t number_action(SceneEncoder *encoder, const Action *action) {
    Writer *table = &encoder->table;
    uint32_t key = 0;
    const KnownAction *known = find_known(encoder, action, &key);
    if (known || table->failed) {
        return known ? known->number : 0;
    }
    for (uint32_t i = 0; action_has_parts(action) && i < action->count; i++) {
        number_action(encoder, action->parts[i].action);
    }
    const size_t start = table->size;
    write_record(encoder, action, table);
    const uint32_t number = table->failed ? 0 : number_record(encoder, start);
    find_known(encoder, action, &key); // A part may have taken its place.
    table->failed |= !array_push(&encoder->known, (KnownAction){action, number}) ||
                     !id_map_put(&encoder->by_address, key, encoder->known.count - 1);
    return number;
}

void scene_encoder_write_action(SceneEncoder *encoder, const Action *action, Writer *writer) {
    writer_uint(writer, number_action(encoder, action));
}

void scene_encoder_write_table(SceneEncoder *encoder, Writer *writer) {
    writer_array(writer, encoder->ends.count);
    writer_raw(writer, encoder->table.bytes, encoder->table.size);
    writer->failed |= encoder->table.failed;
}

Action *scene_decoder_read_action(SceneDecoder *decoder, Reader *reader) {
    const int64_t number = reader_int(reader, 0, (int64_t)decoder->actions.count - 1);
    return *reader->failed ? NULL : decoder->actions.items[number];
}

// A record's last two values, and where the action made of them goes.
typedef struct {
    SceneDecoder *decoder;
    Reader values;
    Action **out;
    Error *error;
} Record;

static ActionOptions read_easing(Record *record) {
    return (ActionOptions){.easing = (Easing)reader_int(&record->values, 0, EASING_COUNT - 1)};
}

static Status read_tween(Record *record, ActionKind kind) {
    const ActionOptions options = read_easing(record);
    ActionTarget targets[NUMBER_COUNT];
    double by[ADDITIVE_FIELDS] = {0};
    const int64_t last_field = (kind == ACTION_BY ? ADDITIVE_FIELDS : NUMBER_COUNT) - 1;
    uint32_t count = 0;
    for (Reader items = reader_array(&record->values); items.left > 0 && count < NUMBER_COUNT;) {
        ActionTarget *target = &targets[count++];
        target->field = (NumberField)reader_int(&items, 0, last_field);
        target->value = reader_double(&items);
        if (kind == ACTION_BY) {
            by[target->field] = target->value;
        }
    }
    if (kind == ACTION_TWEEN) {
        return action_tween(targets, count, 0, options, record->out, record->error);
    }
    return by[NUMBER_ROTATION] != 0
               ? action_rotate_by(by[NUMBER_ROTATION], 0, options, record->out, record->error)
               : action_move_by(by[NUMBER_X], by[NUMBER_Y], 0, options, record->out, record->error);
}

static Status read_follow(Record *record) {
    const ActionOptions options = read_easing(record);
    Vec2 points[ACTION_POINTS_MAX];
    uint32_t count = 0;
    for (Reader items = reader_array(&record->values);
         items.left > 0 && count < COUNT_OF(points);) {
        points[count].x = reader_float(&items);
        points[count++].y = reader_float(&items);
    }
    return action_follow(points, count, 0, options, record->out, record->error);
}

static Status read_animate(Record *record) {
    const int64_t flags = reader_int(&record->values, 0, 3);
    ActionFrame frames[FLIPBOOK_FRAMES_MAX];
    int64_t ends[FLIPBOOK_FRAMES_MAX];
    uint32_t count = 0;
    for (Reader items = reader_array(&record->values); items.left > 0 && count < COUNT_OF(frames);
         count++) {
        frames[count] =
            (ActionFrame){.texture = save_read_name(record->decoder, NAME_TEXTURE, &items)};
        frames[count].width = reader_within(&items, 0, NUMBER_LIMIT);
        frames[count].height = reader_within(&items, 0, NUMBER_LIMIT);
        ends[count] = reader_int(&items, count ? ends[count - 1] : 0, DURATION_MAX);
    }
    const AnimateOptions options = {.resize = flags & 1, .restore = flags & 2};
    const Status status = action_animate(frames, count, options, record->out, record->error);
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        (*record->out)->duration = (*record->out)->frames[i].end = ends[i];
    }
    return status;
}

static Status read_call(Record *record, ActionKind kind) {
    const SaveHooks *hooks = &record->decoder->hooks;
    ActionCall call = {.handler = save_read_name(record->decoder, NAME_HANDLER, &record->values)};
    if (*record->values.failed || (!call.handler && hooks->number_of)) {
        return STATUS_INVALID;
    }
    if (kind == ACTION_CUSTOM) {
        const Status status = action_custom(call.handler, 0, record->out, record->error);
        if (status == STATUS_OK) {
            (*record->out)->backwards = reader_bool(&record->values);
        }
        return status;
    }
    Status status = STATUS_OK;
    if (!reader_skip_nil(&record->values)) {
        status = hooks->decode_arguments ? hooks->decode_arguments(hooks->context, &record->values,
                                                                   &call, record->error)
                                         : STATUS_INVALID;
    }
    return status == STATUS_OK ? action_call(call, record->out, record->error) : status;
}

static Status read_composite(Record *record, ActionKind kind) {
    const int64_t repeats = reader_int(&record->values, 0, ACTION_ENDLESS);
    Action *parts[ACTION_PARTS_MAX];
    uint32_t count = 0;
    for (Reader items = reader_array(&record->values); items.left > 0 && count < COUNT_OF(parts);) {
        parts[count++] = scene_decoder_read_action(record->decoder, &items);
    }
    if (*record->values.failed || (kind == ACTION_REPEAT && count != 1)) {
        return STATUS_INVALID;
    }
    if (kind == ACTION_REPEAT) {
        return repeats == ACTION_ENDLESS
                   ? action_forever(parts[0], record->out, record->error)
                   : action_times(repeats, parts[0], record->out, record->error);
    }
    return (kind == ACTION_GROUP ? action_group : action_sequence)(parts, count, record->out,
                                                                   record->error);
}

static Status read_kind(Record *record, ActionKind kind) {
    switch (kind) {
    case ACTION_WAIT:
        return action_wait(0, record->out, record->error);
    case ACTION_TWEEN:
    case ACTION_BY:
        return read_tween(record, kind);
    case ACTION_FOLLOW:
        return read_follow(record);
    case ACTION_ANIMATE:
        return read_animate(record);
    case ACTION_CALL:
    case ACTION_CUSTOM:
        return read_call(record, kind);
    case ACTION_SOUND: {
        const char *name = save_read_text(record->decoder, &record->values);
        return action_sound(name, reader_within(&record->values, 0, 1), record->out, record->error);
    }
    case ACTION_REMOVE:
        return action_remove(record->out, record->error);
    case ACTION_SEQUENCE:
    case ACTION_GROUP:
    case ACTION_REPEAT:
        return read_composite(record, kind);
    }
    return STATUS_INVALID;
}

void save_read_actions(SceneDecoder *decoder, Reader *reader) {
    Reader list = reader_array(reader);
    if (!array_reserve(&decoder->actions, (size_t)decoder->actions.count + list.left)) {
        save_refuse_memory(decoder, reader);
    }
    while (save_has_more(&list)) {
        Action *action = NULL;
        Record record = {decoder, reader_array(&list), &action, &decoder->attempt};
        const ActionKind kind = (ActionKind)reader_int(&record.values, 0, ACTION_REPEAT);
        const int64_t duration = reader_int(&record.values, 0, ACTION_ENDLESS);
        if (!save_check(decoder, reader, read_kind(&record, kind)) || !action) {
            return;
        }
        decoder->actions.items[decoder->actions.count++] = action;
        // The makers take seconds, and a duration must come back to the microsecond.
        if ((kind <= ACTION_FOLLOW || kind == ACTION_CUSTOM) && duration <= DURATION_MAX) {
            action->duration = duration;
        }
        *reader->failed |= action->duration != duration;
    }
}
