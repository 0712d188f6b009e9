#include "server/handover/deed.h"

#include <inttypes.h>

#include "shared/base/reader.h"

void deed_encode(const Deed *deed, Writer *writer) {
    writer_array(writer, 7);
    writer_uint(writer, DEED_VERSION);
    writer_uint(writer, deed->kind);
    writer_uint(writer, deed->match_id);
    writer_uint(writer, deed->target.host);
    writer_uint(writer, deed->target.port);
    writer_bool(writer, deed->is_target_durable);
    writer_binary(writer, deed->luggage, deed->luggage_size);
}

Status deed_decode(const void *bytes, size_t size, Deed *out, Error *error) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, bytes, size, &failed);
    const uint32_t version = reader_uint32(&reader);
    *out = (Deed){.kind = (DeedKind)reader_int(&reader, DEED_OPEN, DEED_TAKEN)};
    out->match_id = reader_uint32(&reader);
    out->target.host = reader_uint32(&reader);
    out->target.port = (uint16_t)reader_int(&reader, 0, UINT16_MAX);
    out->is_target_durable = reader_bool(&reader);
    const msgpack_object_bin luggage = reader_binary(&reader);
    out->luggage = (const uint8_t *)luggage.ptr;
    out->luggage_size = luggage.size;
    reader_free_unpacker(&unpacker);
    if (version > DEED_VERSION) {
        return error_set(error, STATUS_INVALID,
                         "a hand-over record has version %" PRIu32
                         ", and this server reads %d; use the release that wrote it",
                         version, DEED_VERSION);
    }
    if (failed || version == 0) {
        return error_set(error, STATUS_INVALID,
                         "a hand-over record is damaged; restore the data folder from a backup");
    }
    return STATUS_OK;
}
