#include "protocol/inspect.h"

#include <float.h>

#include "protocol/message_parts.h"

enum {
    FIELD_OVERHEAD_BYTES = 16, // Around a field's two texts.
    PAGE_OVERHEAD_BYTES = 32,
};

size_t inspect_encode_request(const InspectRequest *request, uint8_t buffer[MESSAGE_BYTES_MAX]) {
    Writer writer = message_begin(buffer, MESSAGE_INSPECT, 7);
    writer_uint(&writer, request->verb);
    writer_uint(&writer, request->node);
    clean_text_write(&writer, request->path);
    writer_wide_number(&writer, request->value);
    writer_wide_number(&writer, request->x);
    writer_wide_number(&writer, request->y);
    writer_uint(&writer, request->slot);
    return writer.size;
}

void inspect_send_status(Transport *transport, PeerId peer, const InspectStatus *status) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_INSPECT_STATUS, 6);
    writer_bool(&writer, status->allowed);
    writer_bool(&writer, status->paused);
    writer_number(&writer, status->speed);
    writer_uint(&writer, status->tick);
    writer_uint(&writer, status->nodes);
    writer_uint(&writer, status->slots);
    message_send(transport, peer, &writer);
}

static uint32_t page_end(const InspectFields *fields, uint32_t first) {
    size_t size = PAGE_OVERHEAD_BYTES;
    for (uint32_t index = first; index < fields->count; index++) {
        const InspectField *field = &fields->items[index];
        size += FIELD_OVERHEAD_BYTES + strlen(field->path) + strlen(field->text);
        if (size > MESSAGE_BYTES_MAX) {
            return index;
        }
    }
    return fields->count;
}

void inspect_send_fields(Transport *transport, PeerId peer, const InspectFields *fields) {
    uint32_t next = 0;
    do {
        const uint32_t end = page_end(fields, next);
        uint8_t buffer[MESSAGE_BYTES_MAX];
        Writer writer = message_begin(buffer, MESSAGE_INSPECT_FIELDS, 6);
        writer_uint(&writer, fields->node);
        writer_bool(&writer, fields->exists);
        writer_bool(&writer, fields->is_cut);
        writer_uint(&writer, fields->count);
        writer_uint(&writer, next);
        writer_array(&writer, end - next);
        for (; next < end; next++) {
            const InspectField *field = &fields->items[next];
            writer_array(&writer, 4);
            clean_text_write(&writer, field->path);
            clean_text_write(&writer, field->text);
            writer_uint(&writer, field->kind);
            writer_wide_number(&writer, field->number);
        }
        message_send(transport, peer, &writer);
    } while (next < fields->count);
}

void inspect_send_times(Transport *transport, PeerId peer, const InspectTimes *times) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_INSPECT_TIMES, 1);
    writer_array(&writer, times->count);
    for (uint32_t index = 0; index < times->count; index++) {
        const InspectTime *time = &times->items[index];
        writer_array(&writer, 4);
        clean_text_write(&writer, time->name);
        writer_number(&writer, time->calls);
        writer_number(&writer, time->mean_ms);
        writer_number(&writer, time->worst_ms);
    }
    message_send(transport, peer, &writer);
}

void inspect_send_result(Transport *transport, PeerId peer, const InspectResult *result) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_INSPECT_RESULT, 3);
    writer_uint(&writer, result->verb);
    writer_bool(&writer, result->succeeded);
    clean_text_write(&writer, result->text);
    message_send(transport, peer, &writer);
}

// Reading

// Any that a later version adds reads as INSPECT_VERB_COUNT.
static InspectVerb read_verb(Reader *reader) {
    const uint32_t verb = reader_uint32(reader);
    return verb < INSPECT_VERB_COUNT ? (InspectVerb)verb : INSPECT_VERB_COUNT;
}

void inspect_read_request(Reader *reader, InspectRequest *out) {
    *out = (InspectRequest){.verb = read_verb(reader)};
    out->node = reader_uint32(reader);
    clean_text_read(reader, out->path, sizeof out->path);
    out->value = reader_double(reader);
    out->x = reader_double(reader);
    out->y = reader_double(reader);
    out->slot = reader_uint32(reader);
}

static void read_status(Reader *reader, InspectView *view) {
    InspectStatus status = {.allowed = reader_bool(reader)};
    status.paused = reader_bool(reader);
    status.speed = reader_within(reader, 0, FLT_MAX);
    status.tick = reader_uint32(reader);
    status.nodes = reader_uint32(reader);
    status.slots = reader_uint32(reader);
    if (!*reader->failed) {
        view->status = status;
        view->status_count++;
    }
}

static void read_field(Reader reader, InspectField *out) {
    clean_text_read(&reader, out->path, sizeof out->path);
    clean_text_read(&reader, out->text, sizeof out->text);
    const uint32_t kind = reader_uint32(&reader);
    out->kind = kind <= INSPECT_FIELD_FLAG ? (InspectFieldKind)kind : INSPECT_FIELD_TEXT;
    out->number = reader_double(&reader);
}

static void read_fields(Reader *reader, InspectView *view) {
    InspectFields *fields = &view->arriving;
    fields->node = reader_uint32(reader);
    fields->exists = reader_bool(reader);
    fields->is_cut = reader_bool(reader);
    const uint32_t total = message_read_between(reader, 0, INSPECT_FIELDS_MAX);
    const uint32_t first = message_read_between(reader, 0, total);
    Reader list = reader_array(reader);
    message_expect(reader, (first == 0 || first == fields->count) && list.left <= total - first);
    for (fields->count = first; list.left > 0 && !*reader->failed; fields->count++) {
        read_field(reader_array(&list), &fields->items[fields->count]);
    }
    if (*reader->failed) {
        fields->count = 0;
    } else if (fields->count == total) {
        view->fields = *fields;
        view->fields_count++;
    }
}

static void read_times(Reader *reader, InspectView *view) {
    InspectTimes times = {0};
    Reader list = reader_array(reader);
    while (list.left > 0 && times.count < INSPECT_TIMES_MAX && !*reader->failed) {
        InspectTime *time = &times.items[times.count++];
        Reader item = reader_array(&list);
        clean_text_read(&item, time->name, sizeof time->name);
        time->calls = reader_within(&item, 0, FLT_MAX);
        time->mean_ms = reader_within(&item, 0, FLT_MAX);
        time->worst_ms = reader_within(&item, 0, FLT_MAX);
    }
    if (!*reader->failed) {
        view->times = times;
    }
}

static void read_result(Reader *reader, InspectView *view) {
    InspectResult result = {.verb = read_verb(reader)};
    result.succeeded = reader_bool(reader);
    clean_text_read(reader, result.text, sizeof result.text);
    if (!*reader->failed) {
        view->result = result;
        view->result_count++;
    }
}

bool inspect_read_answer(Reader *reader, uint32_t kind, InspectView *view) {
    switch (kind) {
    case MESSAGE_INSPECT_STATUS:
        read_status(reader, view);
        return true;
    case MESSAGE_INSPECT_FIELDS:
        read_fields(reader, view);
        return true;
    case MESSAGE_INSPECT_TIMES:
        read_times(reader, view);
        return true;
    case MESSAGE_INSPECT_RESULT:
        read_result(reader, view);
        return true;
    default:
        return false;
    }
}
