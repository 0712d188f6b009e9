#include "protocol/snapshot_event.h"

#include <math.h>

#include "protocol/snapshot.h"

enum { STEPS_PER_POINT = 16, STEPS_MAX = 2000000000, HEAD_BYTES_MAX = 32 };

_Static_assert(EVENT_PAYLOAD_BYTES_MAX + HEAD_BYTES_MAX <= SNAPSHOT_ENTRY_BYTES_MAX,
               "an event must fit in an empty datagram");

static int64_t to_steps(float points) {
    return llround(fmax(-STEPS_MAX, fmin(STEPS_MAX, (double)points * STEPS_PER_POINT)));
}

static float read_points(Reader *values) {
    return (float)((double)reader_int(values, -STEPS_MAX, STEPS_MAX) / STEPS_PER_POINT);
}

void snapshot_event_write(EntryWriter *writer, uint32_t number, const Event *event) {
    Writer *bytes = &writer->bytes;
    const bool is_placed = event->place != EVENT_NOWHERE;
    writer_nil(bytes);
    writer_array(bytes, is_placed ? 7 : 5);
    writer_int(bytes, number);
    writer_int(bytes, writer->tick - event->tick);
    writer_int(bytes, event->kind * EVENT_PLACE_COUNT + event->place);
    writer_binary(bytes, event->payload->bytes, event->payload->size);
    writer_int(bytes, event->node);
    if (is_placed) {
        writer_int(bytes, to_steps(event->position.x));
        writer_int(bytes, to_steps(event->position.y));
    }
    writer->values += 2;
}

uint32_t snapshot_event_read(Reader *entries, uint32_t tick, Event *out) {
    reader_skip_nil(entries);
    Reader values = reader_array(entries);
    const uint32_t number = (uint32_t)reader_int(&values, 1, UINT32_MAX);
    *out = (Event){.tick = tick - (uint32_t)reader_int(&values, 0, tick)};
    const int64_t form = reader_int(&values, 0, EVENT_KIND_LIMIT * EVENT_PLACE_COUNT - 1);
    out->kind = (EventKind)(form / EVENT_PLACE_COUNT);
    out->place = (EventPlace)(form % EVENT_PLACE_COUNT);
    const msgpack_object_bin payload = reader_binary(&values);
    out->node = reader_uint32(&values);
    if (out->place != EVENT_NOWHERE) {
        out->position.x = read_points(&values);
        out->position.y = read_points(&values);
    }
    if (!*entries->failed && payload.size <= EVENT_PAYLOAD_BYTES_MAX) {
        out->payload = blob_create(payload.ptr, payload.size);
    }
    *entries->failed |= !out->payload;
    return number;
}
