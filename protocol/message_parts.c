#include "protocol/message_parts.h"

#include <string.h>

#include "shared/base/error.h"

Writer message_begin(uint8_t buffer[MESSAGE_BYTES_MAX], uint32_t kind, size_t value_count) {
    Writer writer = writer_into(buffer, MESSAGE_BYTES_MAX);
    writer_array(&writer, 1 + value_count);
    writer_uint(&writer, kind);
    return writer;
}

void message_send(Transport *transport, PeerId peer, const Writer *writer) {
    REQUIRE(!writer->failed);
    transport_send(transport, peer, CHANNEL_CONTROL, writer->bytes, writer->size);
}

void message_expect(Reader *reader, bool condition) {
    *reader->failed |= !condition;
}

uint32_t message_read_between(Reader *reader, uint32_t lowest, uint32_t highest) {
    return (uint32_t)reader_int(reader, lowest, highest);
}

uint32_t message_read_bytes(Reader *reader, uint8_t *out, size_t capacity) {
    const msgpack_object_bin binary = reader_binary(reader);
    message_expect(reader, binary.size <= capacity);
    if (*reader->failed) {
        return 0;
    }
    memcpy(out, binary.ptr, binary.size);
    return binary.size;
}

// Secrets go as binary, since cleaning one would change it.
void message_write_credentials(Writer *writer, const Credentials *credentials) {
    writer_binary(writer, credentials->password, strlen(credentials->password));
    writer_binary(writer, credentials->pass, strlen(credentials->pass));
}

static void read_secret(Reader *reader, char *out, size_t capacity) {
    const uint32_t size = message_read_bytes(reader, (uint8_t *)out, capacity - 1);
    out[size] = 0;
    message_expect(reader, strlen(out) == size);
}

void message_read_credentials(Reader *reader, Credentials *out) {
    read_secret(reader, out->password, sizeof out->password);
    read_secret(reader, out->pass, sizeof out->pass);
}
