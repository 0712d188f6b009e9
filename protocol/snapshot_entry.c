#include "protocol/snapshot_entry.h"

#include "protocol/snapshot.h"

enum { LINE_VALUES = 2, PARABOLA_VALUES = 3, TWEEN_VALUES = 5 };

static bool fits(int64_t steps) {
    return steps >= -TRACK_STEPS_MAX && steps <= TRACK_STEPS_MAX;
}

bool entry_make_nudge(const struct ReplicaNumber *before, const struct ReplicaNumber *after,
                      Nudge *out) {
    if (before->track.is_tween || after->track.is_tween ||
        before->track.acceleration != after->track.acceleration) {
        return false;
    }
    const Track continued = track_continued(&before->track, after->since - before->since);
    const int64_t value = (int64_t)after->track.value - continued.value;
    const int64_t speed = (int64_t)after->track.speed - continued.speed;
    *out = (Nudge){(int32_t)value, (int32_t)speed};
    return fits(value) && fits(speed);
}

bool entry_apply_nudge(const FieldValue *before, uint32_t since, Nudge nudge, Track *out) {
    if (before->track.is_tween) {
        return false;
    }
    *out = track_continued(&before->track, since - before->since);
    const int64_t value = (int64_t)out->value + nudge.value;
    const int64_t speed = (int64_t)out->speed + nudge.speed;
    out->value = (int32_t)value;
    out->speed = (int32_t)speed;
    return fits(value) && fits(speed);
}

static uint32_t take_gap(EntryWriter *writer, uint32_t slot) {
    const uint32_t gap = slot - writer->slot;
    writer->slot = slot;
    return gap;
}

void entry_write_removal(EntryWriter *writer, uint32_t slot, uint32_t since) {
    writer_array(&writer->bytes, 2);
    writer_int(&writer->bytes, take_gap(writer, slot));
    writer_int(&writer->bytes, writer->tick - since);
    writer->values++;
}

static void write_track(Writer *bytes, const Track *track) {
    if (track->is_tween) {
        writer_array(bytes, TWEEN_VALUES);
        writer_int(bytes, track->value);
        writer_int(bytes, track->target);
        writer_int(bytes, track->start);
        writer_int(bytes, track->length);
        writer_int(bytes, track->easing);
    } else if (track_is_still(track, 0)) {
        writer_int(bytes, track->value);
    } else {
        writer_array(bytes, track->acceleration ? PARABOLA_VALUES : LINE_VALUES);
        writer_int(bytes, track->value);
        writer_int(bytes, track->speed);
        if (track->acceleration) {
            writer_int(bytes, track->acceleration);
        }
    }
}

void entry_write_fields(EntryWriter *writer, uint32_t slot, const FieldValue *values,
                        uint32_t count) {
    Writer *bytes = &writer->bytes;
    writer_array(bytes, 1 + 2 * (size_t)count);
    writer_int(bytes, take_gap(writer, slot));
    uint32_t last_since = writer->tick;
    for (uint32_t i = 0; i < count; i++) {
        FieldValue value = values[i];
        if (value.field == FIELD_FIRST_WORD + WORD_ID && value.since < writer->born_tick) {
            value.since = writer->born_tick;
        }
        // Fields mostly change together, so each tick is told from the one before.
        writer_int(bytes, ((int64_t)last_since - value.since) * FIELD_LIMIT + value.field);
        last_since = value.since;
        if (value.field < FIELD_FIRST_WORD) {
            write_track(bytes, &value.track);
        } else if (value.field < FIELD_FIRST_DECLARED) {
            writer_int(bytes, value.word);
        } else if (value.blob) {
            writer_binary(bytes, value.blob->bytes, value.blob->size);
        } else {
            writer_nil(bytes);
        }
    }
    writer->values++;
}

// It counts the values that follow, too.
static void write_head(EntryWriter *writer, uint32_t slot, uint32_t axes, uint32_t since,
                       bool is_nudge) {
    const int64_t head = take_gap(writer, slot) << ENTRY_AXES | axes;
    if (is_nudge && since == writer->tick) {
        writer_int(&writer->bytes, head);
        writer->values++;
    } else {
        writer_int(&writer->bytes, -head);
        writer_int(&writer->bytes, (int64_t)(writer->tick - since) * 2 + is_nudge);
        writer->values += 2;
    }
    for (uint32_t axis = 0; axis < ENTRY_AXES; axis++) {
        writer->values += 2 * (axes >> axis & 1);
    }
}

static void write_pairs(Writer *bytes, uint32_t axes, const Nudge pairs[ENTRY_AXES]) {
    for (uint32_t axis = 0; axis < ENTRY_AXES; axis++) {
        if (axes >> axis & 1) {
            writer_int(bytes, pairs[axis].value);
            writer_int(bytes, pairs[axis].speed);
        }
    }
}

void entry_write_axes(EntryWriter *writer, uint32_t slot, uint32_t axes, uint32_t since,
                      bool is_nudge, const Nudge pairs[ENTRY_AXES]) {
    write_head(writer, slot, axes, since, is_nudge);
    write_pairs(&writer->bytes, axes, pairs);
}

bool entry_pack_nudges(uint32_t axes, const Nudge pairs[ENTRY_AXES], PackedNudges *out) {
    Writer bytes = writer_into(out->bytes, sizeof out->bytes);
    write_pairs(&bytes, axes, pairs);
    out->axes = (uint8_t)axes;
    out->size = (uint8_t)bytes.size;
    return !bytes.failed;
}

void entry_write_packed(EntryWriter *writer, uint32_t slot, uint32_t since,
                        const PackedNudges *nudges) {
    write_head(writer, slot, nudges->axes, since, true);
    Writer *bytes = &writer->bytes;
    if (bytes->capacity - bytes->size >= sizeof nudges->bytes) { // A fixed size needs no call.
        memcpy(bytes->bytes + bytes->size, nudges->bytes, sizeof nudges->bytes);
        bytes->size += nudges->size;
    } else {
        writer_raw(bytes, nudges->bytes, nudges->size);
    }
}

static int32_t read_steps(Reader *reader) {
    return (int32_t)reader_int(reader, -TRACK_STEPS_MAX, TRACK_STEPS_MAX);
}

static Track read_track(Reader *reader) {
    if (reader_peek(reader) != MSGPACK_OBJECT_ARRAY) {
        return (Track){.value = read_steps(reader)};
    }
    Reader values = reader_array(reader);
    Track track = {.is_tween = values.left == TWEEN_VALUES};
    track.value = read_steps(&values);
    if (track.is_tween) {
        track.target = read_steps(&values);
        track.start = read_steps(&values);
        track.length = (int32_t)reader_int(&values, 1, TRACK_STEPS_MAX);
        track.easing = (uint8_t)reader_int(&values, 0, EASING_COUNT - 1);
    } else {
        track.speed = read_steps(&values);
        track.acceleration = values.left ? read_steps(&values) : 0;
    }
    *reader->failed |= values.left > 0;
    return track;
}

static Blob *read_blob(Reader *reader) {
    if (reader_skip_nil(reader)) {
        return NULL;
    }
    const msgpack_object_bin bytes = reader_binary(reader);
    Blob *blob = bytes.size <= DECLARED_BYTES_MAX ? blob_create(bytes.ptr, bytes.size) : NULL;
    *reader->failed |= !blob;
    return blob;
}

static void read_fields(Reader *values, uint32_t tick, Entry *entry) {
    const int64_t farthest = ((int64_t)tick + 1) * FIELD_LIMIT;
    int64_t since = tick;
    while (values->left > 0 && !*values->failed) {
        const int64_t tag = reader_int(values, -farthest, farthest);
        const uint32_t field = (uint32_t)((uint64_t)tag % FIELD_LIMIT);
        const FieldSet bit = (FieldSet)1 << field;
        since -= (tag - field) / FIELD_LIMIT;
        if (since < 1 || since > tick || !(bit & FIELDS_ALL & ~entry->fields)) {
            *values->failed = true;
            return;
        }
        FieldValue *value = &entry->values[field];
        *value = (FieldValue){.field = field, .since = (uint32_t)since};
        entry->fields |= bit;
        if (field < FIELD_FIRST_WORD) {
            value->track = read_track(values);
        } else if (field < FIELD_FIRST_DECLARED) {
            value->word = reader_uint32(values);
        } else {
            value->blob = read_blob(values);
        }
    }
}

static void read_axes(Reader *reader, uint32_t tick, Entry *entry) {
    const int64_t widest = (int64_t)SNAPSHOT_SLOTS_MAX << ENTRY_AXES;
    int64_t head = reader_int(reader, -widest, widest);
    int64_t age_and_form = 1;
    if (head < 0) {
        head = -head;
        age_and_form = reader_int(reader, 0, (int64_t)tick * 2 - 1);
    }
    entry->slot += (uint32_t)(head >> ENTRY_AXES);
    entry->fields = (FieldSet)head & ENTRY_AXES_ALL;
    entry->is_nudge = age_and_form % 2;
    for (FieldSet axes = entry->fields; axes;) {
        const uint32_t axis = replica_next_field(&axes);
        FieldValue *value = &entry->values[axis];
        *value = (FieldValue){axis, tick - (uint32_t)(age_and_form / 2), .track = {0}};
        value->track.value = read_steps(reader);
        value->track.speed = read_steps(reader);
    }
}

void entry_read(Reader *reader, uint32_t tick, Entry *entry) {
    entry->removed_tick = 0;
    entry->is_nudge = false;
    entry->fields = 0;
    if (reader_peek(reader) == MSGPACK_OBJECT_ARRAY) {
        Reader values = reader_array(reader);
        entry->slot += (uint32_t)reader_int(&values, 0, SNAPSHOT_SLOTS_MAX);
        if (values.left == 1) {
            entry->removed_tick = tick - (uint32_t)reader_int(&values, 0, tick - 1);
        } else {
            read_fields(&values, tick, entry);
        }
    } else {
        read_axes(reader, tick, entry);
    }
    *reader->failed |= entry->slot >= SNAPSHOT_SLOTS_MAX;
}

void entry_release(Entry *entry) {
    for (FieldSet fields = entry->fields & FIELDS_DECLARED; fields;) {
        blob_release(entry->values[replica_next_field(&fields)].blob);
    }
    entry->fields = 0;
}
