#include "shared/recording/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/base/array.h"
#include "shared/base/value_count.h"
#include "shared/content/folder.h"

enum { VIEW_POINTS_MAX = 1 << 16, TAKE_VALUES_BEFORE_TEXTURES = 13 };

typedef struct {
    ChunkHeader header;
    uint64_t offset;
} Place;

typedef struct {
    RecordingTake take;
    uint32_t first_file; // A chunk, which may be of an earlier take.
} Take;

struct Recording {
    char *path;
    int file;
    bool has_end;
    ARRAY(Place) chunks;
    ARRAY(Take) takes;
    ChunkBody body;
    char file_path[FOLDER_PATH_BYTES];
};

static Status no_memory(const char *path, Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "%s: no memory to read the recording", path);
}

static bool read_at(const Recording *recording, uint64_t offset, void *out, size_t size) {
    return pread(recording->file, out, size, (off_t)offset) == (ssize_t)size;
}

Status recording_refuse_chunk(const Recording *recording, uint32_t index, Error *error) {
    const Place *place = &recording->chunks.items[index];
    return error_set(error, STATUS_INVALID,
                     "%s: the recording is damaged at byte %" PRIu64 ", near tick %" PRIu32
                     "; use another copy",
                     recording->path, place->offset, place->header.tick);
}

void recording_free_body(ChunkBody *body) {
    reader_free_unpacker(&body->unpacker);
    free(body->bytes);
    *body = (ChunkBody){0};
}

Status recording_read_chunk(const Recording *recording, uint32_t index, ChunkBody *body,
                            Reader *out, Error *error) {
    REQUIRE(index < recording->chunks.count);
    const Place *place = &recording->chunks.items[index];
    const ChunkHeader *header = &place->header;
    *out = (Reader){.failed = &body->failed};
    free(body->bytes);
    body->bytes = malloc((size_t)header->size + 1);
    uint8_t *stored = malloc((size_t)header->stored_size + 1);
    if (!body->bytes || !stored) {
        free(stored);
        return no_memory(recording->path, error);
    }
    body->failed =
        !read_at(recording, place->offset + CHUNK_HEADER_BYTES, stored, header->stored_size) ||
        !chunk_read_body(header, stored, body->bytes) ||
        value_count(body->bytes, header->size) > CHUNK_VALUES_MAX;
    free(stored);
    if (!body->failed) {
        *out = reader_open_array(&body->unpacker, body->bytes, header->size, &body->failed);
    }
    return body->failed ? recording_refuse_chunk(recording, index, error) : STATUS_OK;
}

static void read_take(Reader *values, RecordingTake *take) {
    GameInfo *game = &take->game;
    take->simulation = reader_uint32(values);
    take->rules = reader_uint64(values);
    take->art = reader_uint64(values);
    take->file_count = (uint32_t)reader_int(values, 0, FOLDER_ENTRIES_MAX);
    take->match_id = reader_uint32(values);
    reader_string(values, game->name, sizeof game->name);
    reader_string(values, game->title, sizeof game->title);
    game->width = (uint32_t)reader_int(values, 1, VIEW_POINTS_MAX);
    game->height = (uint32_t)reader_int(values, 1, VIEW_POINTS_MAX);
    game->scale_mode = (ScaleMode)reader_int(values, 0, SCALE_MODE_COUNT - 1);
    game->max_players = (uint32_t)reader_int(values, 1, GAME_PLAYERS_MAX);
    game->tick_rate = (uint32_t)reader_int(values, 1, GAME_TICK_RATE_MAX);
    game->ticks_per_snapshot = (uint32_t)reader_int(values, 1, GAME_TICK_RATE_MAX);
}

static Status add_take(Recording *recording, uint32_t index, Error *error) {
    Reader values;
    const Status status = recording_read_chunk(recording, index, &recording->body, &values, error);
    if (status != STATUS_OK) {
        return status;
    }
    Take take = {.take = {.first_chunk = index}, .first_file = index + 1};
    read_take(&values, &take.take);
    if (recording->body.failed) {
        return recording_refuse_chunk(recording, index, error);
    }
    if (recording->takes.count > 0) {
        const Take *before = &recording->takes.items[recording->takes.count - 1];
        take.first_file = before->take.art == take.take.art ? before->first_file : take.first_file;
    }
    return array_push(&recording->takes, take) ? STATUS_OK : no_memory(recording->path, error);
}

static Status add_chunk(Recording *recording, Place place, Error *error) {
    const uint32_t index = recording->chunks.count, kind = place.header.kind;
    if (index == RECORDING_CHUNKS_MAX || recording->takes.count > RECORDING_TAKES_MAX) {
        return error_set(error, STATUS_FULL, "%s: the recording has over %d chunks or %d takes",
                         recording->path, RECORDING_CHUNKS_MAX, RECORDING_TAKES_MAX);
    }
    if (!array_push(&recording->chunks, place)) {
        return no_memory(recording->path, error);
    }
    const Status status = kind == CHUNK_TAKE ? add_take(recording, index, error) : STATUS_OK;
    if (status != STATUS_OK || recording->takes.count == 0) {
        return status;
    }
    RecordingTake *take = &recording->takes.items[recording->takes.count - 1].take;
    take->end_chunk = index + 1;
    if (kind == CHUNK_KEYFRAME && take->first_tick == 0) {
        take->first_tick = place.header.tick;
    }
    if ((kind == CHUNK_KEYFRAME || kind == CHUNK_FRAMES) && take->first_tick > 0 &&
        place.header.tick > take->last_tick) {
        take->last_tick = place.header.tick;
    }
    recording->has_end = kind == CHUNK_END;
    return STATUS_OK;
}

// Walking the headers is quick enough that no index is stored, so a cut file needs no repair.
static Status list_chunks(Recording *recording, uint64_t size, Error *error) {
    Status status = STATUS_OK;
    Place place = {.offset = RECORDING_SIGNATURE_BYTES};
    uint8_t bytes[CHUNK_HEADER_BYTES];
    while (status == STATUS_OK && !recording->has_end &&
           read_at(recording, place.offset, bytes, sizeof bytes) &&
           chunk_read_header(bytes, &place.header) &&
           place.offset + sizeof bytes + place.header.stored_size <= size) {
        status = add_chunk(recording, place, error);
        place.offset += sizeof bytes + place.header.stored_size;
    }
    if (status != STATUS_OK) {
        return status;
    }
    const Take *last =
        recording->takes.count ? &recording->takes.items[recording->takes.count - 1] : NULL;
    if (last && last->first_file + last->take.file_count > recording->chunks.count) {
        recording->takes.count--; // It was cut within its art.
    }
    return recording->takes.count > 0
               ? STATUS_OK
               : error_set(error, STATUS_INVALID,
                           "%s: the recording is cut short or damaged before its match begins; "
                           "use another copy",
                           recording->path);
}

static Status read_file(Recording *recording, Error *error) {
    const char *path = recording->path;
    struct stat facts;
    recording->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (recording->file < 0 || fstat(recording->file, &facts) != 0) {
        const int reason = errno;
        return error_set(error, reason == ENOENT ? STATUS_NOT_FOUND : STATUS_SYSTEM,
                         "%s: cannot open the recording: %s", path, strerror(reason));
    }
    uint8_t signature[RECORDING_SIGNATURE_BYTES];
    if (!S_ISREG(facts.st_mode) || !read_at(recording, 0, signature, sizeof signature) ||
        memcmp(signature, RECORDING_MAGIC, RECORDING_MAGIC_BYTES) != 0) {
        return error_set(error, STATUS_INVALID,
                         "%s: this is not a recording; give a " RECORDING_SUFFIX
                         " file that --record made",
                         path);
    }
    const uint32_t version = chunk_signature_version(signature);
    if (version > RECORDING_VERSION) {
        return error_set(error, STATUS_INVALID,
                         "%s: the recording has version %" PRIu32
                         ", and this release reads up to %d; use a later release",
                         path, version, RECORDING_VERSION);
    }
    return list_chunks(recording, (uint64_t)facts.st_size, error);
}

Status recording_open(const char *path, Recording **out, Error *error) {
    REQUIRE(path && out && error);
    *out = NULL;
    Recording *recording = calloc(1, sizeof *recording);
    if (!recording) {
        return no_memory(path, error);
    }
    recording->file = -1;
    recording->path = strdup(path);
    const Status status = recording->path ? read_file(recording, error) : no_memory(path, error);
    if (status != STATUS_OK) {
        recording_close(recording);
        return status;
    }
    *out = recording;
    return STATUS_OK;
}

void recording_close(Recording *recording) {
    if (!recording) {
        return;
    }
    if (recording->file >= 0) {
        close(recording->file);
    }
    recording_free_body(&recording->body);
    array_free(&recording->chunks);
    array_free(&recording->takes);
    free(recording->path);
    free(recording);
}

const char *recording_path(const Recording *recording) {
    return recording->path;
}

bool recording_is_cut(const Recording *recording) {
    return !recording->has_end;
}

uint32_t recording_take_count(const Recording *recording) {
    return recording->takes.count;
}

const RecordingTake *recording_take(const Recording *recording, uint32_t take) {
    REQUIRE(take < recording->takes.count);
    return &recording->takes.items[take].take;
}

const ChunkHeader *recording_chunk(const Recording *recording, uint32_t index) {
    REQUIRE(index < recording->chunks.count);
    return &recording->chunks.items[index].header;
}

Status recording_read_textures(Recording *recording, uint32_t take, Reader *out, Error *error) {
    const uint32_t index = recording_take(recording, take)->first_chunk;
    Reader values;
    const Status status = recording_read_chunk(recording, index, &recording->body, &values, error);
    if (status != STATUS_OK) {
        return status;
    }
    for (int i = 0; i < TAKE_VALUES_BEFORE_TEXTURES; i++) {
        reader_any(&values);
    }
    *out = reader_array(&values);
    return recording->body.failed ? recording_refuse_chunk(recording, index, error) : STATUS_OK;
}

Status recording_read_file(Recording *recording, uint32_t take, uint32_t index, RecordingFile *out,
                           Error *error) {
    REQUIRE(index < recording_take(recording, take)->file_count);
    const uint32_t chunk = recording->takes.items[take].first_file + index;
    if (chunk >= recording->chunks.count || recording_chunk(recording, chunk)->kind != CHUNK_FILE) {
        return recording_refuse_chunk(recording, recording_take(recording, take)->first_chunk,
                                      error);
    }
    Reader values;
    const Status status = recording_read_chunk(recording, chunk, &recording->body, &values, error);
    if (status != STATUS_OK) {
        return status;
    }
    reader_string(&values, recording->file_path, sizeof recording->file_path);
    const msgpack_object_bin bytes = reader_binary(&values);
    *out = (RecordingFile){recording->file_path, (const uint8_t *)bytes.ptr, bytes.size};
    return recording->body.failed ? recording_refuse_chunk(recording, chunk, error) : STATUS_OK;
}
