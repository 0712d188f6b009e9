#include "protocol/download.h"

#include <inttypes.h>
#include <string.h>

#include "shared/content/folder.h"

enum { MANIFEST_VERSION = 1 };

int content_hash_compare(const void *a, const void *b) {
    return memcmp(a, b, CONTENT_HASH_BYTES);
}

static void write_content(Writer *writer, const Content *content) {
    writer_binary(writer, content->hash.bytes, CONTENT_HASH_BYTES);
    writer_uint(writer, content->size);
}

static void write_ranges(Writer *writer, const DownloadMessage *message) {
    REQUIRE(message->range_count <= DOWNLOAD_RANGES_PER_WANT_MAX);
    writer_array(writer, message->range_count);
    for (uint32_t i = 0; i < message->range_count; i++) {
        const DownloadRange *range = &message->ranges[i];
        writer_array(writer, 3);
        writer_binary(writer, range->hash.bytes, CONTENT_HASH_BYTES);
        writer_uint(writer, range->offset);
        writer_uint(writer, range->size);
    }
}

size_t download_encode(const DownloadMessage *message, uint8_t out[MESSAGE_BYTES_MAX]) {
    Writer writer = writer_into(out, MESSAGE_BYTES_MAX);
    const DownloadKind kind = message->kind;
    writer_array(&writer, kind == DOWNLOAD_OFFER ? 4 : kind == DOWNLOAD_GONE ? 1 : 2);
    writer_uint(&writer, kind);
    switch (kind) {
    case DOWNLOAD_ASK:
        writer_uint(&writer, message->serial);
        break;
    case DOWNLOAD_OFFER:
        writer_uint(&writer, message->serial);
        write_content(&writer, &message->manifest);
        break;
    case DOWNLOAD_WANT:
        write_ranges(&writer, message);
        break;
    case DOWNLOAD_CHUNK:
        writer_binary(&writer, message->chunk, message->chunk_size);
        break;
    case DOWNLOAD_GONE:
        break;
    }
    REQUIRE(!writer.failed);
    return writer.size;
}

static ContentHash read_hash(Reader *reader) {
    ContentHash hash = {0};
    const msgpack_object_bin bytes = reader_binary(reader);
    if (bytes.size == CONTENT_HASH_BYTES) {
        memcpy(hash.bytes, bytes.ptr, CONTENT_HASH_BYTES);
    } else {
        *reader->failed = true;
    }
    return hash;
}

static void read_ranges(Reader *reader, DownloadMessage *out) {
    Reader list = reader_array(reader);
    while (list.left > 0 && out->range_count < DOWNLOAD_RANGES_PER_WANT_MAX) {
        Reader fields = reader_array(&list);
        DownloadRange *range = &out->ranges[out->range_count++];
        range->hash = read_hash(&fields);
        range->offset = (uint32_t)reader_int(&fields, 0, FOLDER_FILE_BYTES_MAX);
        range->size = (uint32_t)reader_int(&fields, 1, DOWNLOAD_WAITING_BYTES_MAX);
    }
    *reader->failed |= list.left > 0;
}

static void read_chunk(Reader *reader, DownloadMessage *out) {
    const msgpack_object_bin chunk = reader_binary(reader);
    out->chunk = (const uint8_t *)chunk.ptr;
    out->chunk_size = chunk.size;
    *reader->failed |= chunk.size == 0 || chunk.size > DOWNLOAD_CHUNK_BYTES_MAX;
}

bool download_decode(Unpacker *unpacker, const void *bytes, size_t size, DownloadMessage *out) {
    bool failed = false;
    Reader top = reader_open(unpacker, bytes, size, &failed);
    Reader reader = reader_array(&top);
    *out = (DownloadMessage){.kind = (DownloadKind)reader_int(&reader, DOWNLOAD_ASK, INT32_MAX)};
    switch (out->kind) {
    case DOWNLOAD_ASK:
        out->serial = reader_uint32(&reader);
        break;
    case DOWNLOAD_OFFER:
        out->serial = reader_uint32(&reader);
        out->manifest.hash = read_hash(&reader);
        out->manifest.size = (uint32_t)reader_int(&reader, 1, MANIFEST_BYTES_MAX);
        break;
    case DOWNLOAD_WANT:
        read_ranges(&reader, out);
        break;
    case DOWNLOAD_CHUNK:
        read_chunk(&reader, out);
        break;
    case DOWNLOAD_GONE:
        break;
    }
    return !failed;
}

bool manifest_allows_path(const char *path) {
    uint32_t depth = 0;
    size_t i = 0;
    for (bool begins_part = true;; i++) {
        const unsigned char byte = (unsigned char)path[i];
        if (begins_part && (byte == '\0' || byte == '/' || byte == '.')) {
            return false;
        }
        if (byte < ' ' || byte == 0x7F || byte == '\\') {
            break;
        }
        begins_part = byte == '/';
        depth += begins_part;
    }
    return path[i] == '\0' && i < FOLDER_PATH_BYTES && depth <= FOLDER_DEPTH_MAX;
}

void manifest_encode(const Manifest *manifest, Writer *writer) {
    writer_array(writer, 2);
    writer_uint(writer, MANIFEST_VERSION);
    writer_array(writer, manifest->count);
    for (uint32_t i = 0; i < manifest->count; i++) {
        const ManifestFile *file = &manifest->items[i];
        writer_array(writer, 3);
        write_content(writer, &file->content);
        writer_binary(writer, file->path, strlen(file->path)); // A disk's names need not be UTF-8.
    }
}

static Status malformed(Error *error) {
    return error_set(error, STATUS_INVALID, "it is malformed");
}

static Status read_file(Reader *list, Manifest *manifest, uint64_t *total, Error *error) {
    Reader fields = reader_array(list);
    const ContentHash hash = read_hash(&fields);
    const uint64_t size = reader_uint64(&fields);
    const msgpack_object_bin name = reader_binary(&fields);
    if (*list->failed || name.size == 0) {
        return malformed(error);
    }
    if (size > FOLDER_FILE_BYTES_MAX || (*total += size) > FOLDER_TOTAL_BYTES_MAX) {
        return error_set(error, STATUS_FULL, "a file may hold %d MiB, and a game %d MiB",
                         FOLDER_FILE_BYTES_MAX >> 20, FOLDER_TOTAL_BYTES_MAX >> 20);
    }
    char *path = strndup(name.ptr, name.size);
    if (!path || !array_push(manifest, (ManifestFile){{hash, (uint32_t)size}, path})) {
        free(path);
        return error_set(error, STATUS_NO_MEMORY, "there is no memory for it");
    }
    if (strlen(path) != name.size || !manifest_allows_path(path)) {
        return error_set(error, STATUS_INVALID, "file %" PRIu32 " has a path that no game can have",
                         manifest->count);
    }
    return STATUS_OK;
}

Status manifest_decode(const void *bytes, size_t size, Manifest *out, Error *error) {
    *out = (Manifest){0};
    if (size > MANIFEST_BYTES_MAX) {
        return error_set(error, STATUS_FULL, "it is over %d MiB", MANIFEST_BYTES_MAX >> 20);
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader top = reader_open(&unpacker, bytes, size, &failed);
    Reader fields = reader_array(&top);
    reader_int(&fields, MANIFEST_VERSION, MANIFEST_VERSION);
    Reader list = reader_array(&fields);
    Status status = failed ? malformed(error) : STATUS_OK;
    if (list.left > FOLDER_ENTRIES_MAX) {
        status = error_set(error, STATUS_FULL, "a game may have %d files", FOLDER_ENTRIES_MAX);
    }
    for (uint64_t total = 0; status == STATUS_OK && list.left > 0;) {
        status = read_file(&list, out, &total, error);
    }
    reader_free_unpacker(&unpacker);
    return status;
}

void manifest_free(Manifest *manifest) {
    for (uint32_t i = 0; i < manifest->count; i++) {
        free(manifest->items[i].path);
    }
    array_free(manifest);
}
