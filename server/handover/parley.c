#include "server/handover/parley.h"

#include <zstd.h>

#include "server/directory/luggage.h"
#include "shared/base/reader.h"

void parley_send(Transport *transport, PeerId peer, const Parley *message) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 5);
    writer_uint(&writer, message->kind);
    writer_binary(&writer, message->id.bytes, sizeof message->id.bytes);
    writer_uint(&writer, message->first);
    writer_uint(&writer, message->second);
    writer_binary(&writer, message->data, message->size);
    REQUIRE(!writer.failed);
    transport_send(transport, peer, CHANNEL_DOWNLOAD, bytes, writer.size);
}

bool parley_read(const TransportEvent *event, Parley *out) {
    Unpacker unpacker = {0};
    bool failed = event->channel != CHANNEL_DOWNLOAD;
    Reader reader = reader_open_array(&unpacker, event->bytes, event->size, &failed);
    out->kind = (ParleyKind)reader_int(&reader, PARLEY_HELLO, PARLEY_REFUSED);
    const msgpack_object_bin id = reader_binary(&reader);
    out->first = reader_uint64(&reader);
    out->second = reader_uint64(&reader);
    const msgpack_object_bin data = reader_binary(&reader);
    reader_free_unpacker(&unpacker);
    if (failed || id.size != sizeof out->id.bytes) {
        return false;
    }
    memcpy(out->id.bytes, id.ptr, id.size);
    out->data = data.size ? data.ptr : "";
    out->size = data.size;
    return true;
}

static bool keep_result(Writer *out, size_t result) {
    out->size = ZSTD_isError(result) ? 0 : result;
    return out->size > 0;
}

bool parley_squeeze(const Writer *luggage, Writer *out) {
    const size_t bound = ZSTD_compressBound(luggage->size);
    *out = writer_growing(bound);
    return writer_make_room(out, bound) &&
           keep_result(out, ZSTD_compress(out->bytes, bound, luggage->bytes, luggage->size, 1));
}

bool parley_expand(const Writer *squeezed, Writer *out) {
    const unsigned long long size = ZSTD_getFrameContentSize(squeezed->bytes, squeezed->size);
    *out = writer_growing(LUGGAGE_BYTES_MAX);
    return size > 0 && size <= LUGGAGE_BYTES_MAX && writer_make_room(out, size) &&
           keep_result(out, ZSTD_decompress(out->bytes, size, squeezed->bytes, squeezed->size));
}
