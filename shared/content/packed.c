#include "shared/content/packed.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { FIRST_ROOM_BYTES = 4096, EITHER_HEADER = 32 };

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to unpack the data");
}

static Status hand_over(const void *bytes, size_t size, Blob **out, Error *error) {
    *out = blob_create(bytes, size);
    return *out ? STATUS_OK : no_memory(error);
}

static int digit_value(char digit) {
    if (digit >= 'A' && digit <= 'Z') {
        return digit - 'A';
    }
    if (digit >= 'a' && digit <= 'z') {
        return digit - 'a' + 26;
    }
    if (digit >= '0' && digit <= '9') {
        return digit - '0' + 52;
    }
    return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

Status packed_from_base64(const char *text, size_t size, Blob **out, Error *error) {
    *out = NULL;
    uint8_t *bytes = malloc(size / 4 * 3 + 3);
    if (!bytes) {
        return no_memory(error);
    }
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    bool padded = false;
    for (size_t i = 0; i < size; i++) {
        const int value = digit_value(text[i]);
        if (value >= 0 && !padded) {
            bits = (bits & 0xFF) << 6 | (uint32_t)value;
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                bytes[length++] = (uint8_t)(bits >> bit_count);
            }
        } else if (text[i] == '=') {
            padded = true;
        } else if (!text[i] || !strchr(" \t\r\n", text[i])) {
            free(bytes);
            return error_set(error, STATUS_INVALID,
                             "character %zu of the data is not base64; export the file again",
                             i + 1);
        }
    }
    const Status status = bit_count == 6
                              ? error_set(error, STATUS_INVALID,
                                          "the base64 data is cut short; export the file again")
                              : hand_over(bytes, length, out, error);
    free(bytes);
    return status;
}

Blob *packed_to_base64(const void *bytes, size_t size) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *from = bytes;
    char *text = malloc(size / 3 * 4 + 4);
    size_t length = 0;
    for (size_t at = 0; text && at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (at + i < size ? from[at + i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            text[length++] = (char)(at + i <= size ? DIGITS[bits >> (18 - 6 * i) & 63] : '=');
        }
    }
    Blob *blob = text ? blob_create(text, length) : NULL;
    free(text);
    return blob;
}

Packing packed_detect(const void *bytes, size_t size) {
    const uint8_t *start = bytes;
    if (size < 4) {
        return PACKING_NONE;
    }
    if (start[0] == 0x1F && start[1] == 0x8B) {
        return PACKING_GZIP;
    }
    if (memcmp(start, "\x28\xB5\x2F\xFD", 4) == 0) {
        return PACKING_ZSTD;
    }
    const bool is_zlib = (start[0] & 0x8F) == 8 && (start[0] << 8 | start[1]) % 31 == 0;
    return is_zlib ? PACKING_ZLIB : PACKING_NONE;
}

typedef struct {
    uint8_t *bytes;
    size_t size, room, most;
} Output;

static Status too_large(size_t most, Error *error) {
    return error_set(error, STATUS_FULL, "the data unpacks to more than %zu bytes", most);
}

static Status damaged(const char *kind, const char *cause, Error *error) {
    return error_set(error, STATUS_INVALID, "the %s data is damaged (%s); export the file again",
                     kind, cause ? cause : "it is cut short");
}

// One byte more than the limit is let in, to tell a stream that fits exactly from a longer one.
static Status make_room(Output *output, Error *error) {
    if (output->size > output->most) {
        return too_large(output->most, error);
    }
    if (output->size == output->room) {
        const size_t wanted = output->room ? 2 * output->room : FIRST_ROOM_BYTES;
        const size_t room = wanted > output->most ? output->most + 1 : wanted;
        uint8_t *bytes = realloc(output->bytes, room);
        if (!bytes) {
            return no_memory(error);
        }
        output->bytes = bytes;
        output->room = room;
    }
    return STATUS_OK;
}

static Status expand_deflate(const char *kind, const void *bytes, size_t size, Output *output,
                             Error *error) {
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK) {
        return no_memory(error);
    }
    Status status = make_room(output, error);
    for (int result = Z_OK; status == STATUS_OK && result != Z_STREAM_END;) {
        stream.next_out = output->bytes + output->size;
        stream.avail_out = (uInt)(output->room - output->size);
        result = inflate(&stream, Z_NO_FLUSH);
        output->size = output->room - stream.avail_out;
        status = result == Z_OK || result == Z_STREAM_END ? make_room(output, error)
                                                          : damaged(kind, stream.msg, error);
    }
    inflateEnd(&stream);
    return status;
}

static Status expand_zstd(const void *bytes, size_t size, Output *output, Error *error) {
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (!stream) {
        return no_memory(error);
    }
    ZSTD_inBuffer from = {.src = bytes, .size = size};
    Status status = make_room(output, error);
    for (size_t awaited = 1; status == STATUS_OK && (awaited > 0 || from.pos < size);) {
        ZSTD_outBuffer to = {.dst = output->bytes, .size = output->room, .pos = output->size};
        awaited = ZSTD_decompressStream(stream, &to, &from);
        output->size = to.pos;
        if (ZSTD_isError(awaited)) {
            status = damaged("zstd", ZSTD_getErrorName(awaited), error);
        } else if (awaited > 0 && from.pos == size && to.pos < to.size) {
            status = damaged("zstd", NULL, error);
        } else {
            status = make_room(output, error);
        }
    }
    ZSTD_freeDStream(stream);
    return status;
}

Status packed_expand(Packing packing, const void *bytes, size_t size, size_t most, Blob **out,
                     Error *error) {
    REQUIRE(most < INT32_MAX && size < INT32_MAX);
    *out = NULL;
    if (packing == PACKING_NONE) {
        return size > most ? too_large(most, error) : hand_over(bytes, size, out, error);
    }
    Output output = {.most = most};
    const char *kind = packing == PACKING_GZIP ? "gzip" : "zlib";
    Status status = packing == PACKING_ZSTD ? expand_zstd(bytes, size, &output, error)
                                            : expand_deflate(kind, bytes, size, &output, error);
    if (status == STATUS_OK) {
        status = hand_over(output.bytes, output.size, out, error);
    }
    free(output.bytes);
    return status;
}
