// Recordings of the puppet's tour, which are read, watched with jumps, and verified. So as to get
// past checksums and compression, the input is a msgpack list of each chunk's [kind, tick, body],
// where a number stands for one byte that is damaged afterwards. Any other input is the file
// itself.
#include <stdlib.h>

#include "client/watch/cast.h"
#include "client/watch/props.h"
#include "client/watch/screening.h"
#include "server/record/recorder.h"
#include "server/record/replay.h"
#include "tests/fuzz/fuzz.h"
#include "tests/server/puppet/gazers.h"
#include "tests/server/puppet/mangle.h"
#include "tests/server/puppet/puppet.h"

enum { FILE_BYTES_MAX = 1 << 20, TAKE_TICKS = 8, TAKES_READ = 4 };

static Game *tour;
static ScratchPath folder, path;
static Writer specimen;

static void write_chunks(Reader chunks, Writer *file) {
    chunk_write_signature(file);
    while (chunks.left > 0) {
        if (reader_peek(&chunks) != MSGPACK_OBJECT_ARRAY) {
            const uint64_t place = reader_uint64(&chunks);
            file->bytes[file->size - 1 - place % file->size] ^= place > 0;
            continue;
        }
        Reader chunk = reader_array(&chunks);
        const uint32_t kind = reader_uint32(&chunk), tick = reader_uint32(&chunk);
        Writer body = writer_growing(FILE_BYTES_MAX);
        writer_object(&body, reader_any(&chunk));
        chunk_write(file, (ChunkKind)kind, tick, body.bytes, body.size, kind == CHUNK_FRAMES);
        free(body.bytes);
    }
}

static void write_file(const uint8_t *data, size_t size) {
    Unpacker unpacker = {0};
    bool failed = false;
    const Reader chunks = reader_open_array(&unpacker, data, size, &failed);
    Writer file = writer_growing(FILE_BYTES_MAX);
    if (failed) {
        writer_raw(&file, data, size);
    } else {
        write_chunks(chunks, &file);
    }
    scratch_write_bytes(&folder, "match.jgr", file.size ? file.bytes : (const void *)"", file.size);
    free(file.bytes);
    reader_free_unpacker(&unpacker);
}

static bool read_art(Recording *recording) {
    bool is_whole = true;
    Error error;
    for (uint32_t take = 0; take < recording_take_count(recording) && take < TAKES_READ; take++) {
        Reader names;
        Props *props = NULL;
        is_whole &= recording_read_textures(recording, take, &names, &error) == STATUS_OK;
        is_whole &= take > 0 || props_unpack(recording, take, &props, &error) == STATUS_OK;
        props_destroy(props);
    }
    Cast cast = {0};
    is_whole &= cast_read(recording, &cast, &error) == STATUS_OK;
    array_free(&cast);
    return cast_find(recording, "zoë", &(uint32_t){0}, &error) == STATUS_OK && is_whole;
}

static bool watch(Recording *recording) {
    static const double SHARES[] = {0.1, 0.2, 0.45, 0.3, 0.7, 0.9, 1, 2, 0};
    Screening *screening = NULL;
    Error error;
    bool is_whole = screening_create(recording, &screening, &error) == STATUS_OK;
    for (uint32_t i = 0; screening && i < COUNT_OF(SHARES); i++) {
        is_whole &=
            screening_move(screening, SHARES[i] * screening_length(screening), &error) == STATUS_OK;
        screening_sample(screening, i % 3);
    }
    screening_destroy(screening);
    return is_whole;
}

// True if nothing at all is wrong with it.
static bool use(const uint8_t *data, size_t size) {
    write_file(data, size);
    Recording *recording = NULL;
    Error error;
    if (recording_open(path.text, &recording, &error) != STATUS_OK) {
        REQUIRE(strstr(error.message, path.text));
        return false;
    }
    bool is_whole = read_art(recording);
    is_whole &= watch(recording);
    ReplayReport report;
    const Status status = replay_verify(recording, (const Game *const *)&tour, 1, &report, &error);
    REQUIRE(status == STATUS_OK || strstr(error.message, path.text));
    recording_close(recording);
    return is_whole && status == STATUS_OK && report.hashes > 0;
}

static void record_tour(void) {
    Parcel *parcel = NULL;
    Archive *archive = NULL;
    Error error;
    REQUIRE(parcel_create(game_folder(tour), &parcel, &error) == STATUS_OK);
    REQUIRE(archive_open_file(path.text, &archive, &error) == STATUS_OK);
    Recorder *recorder = recorder_create(archive, "puppet", 1);
    Puppet puppet;
    puppet_start(&puppet, tour);
    for (int take = 0; take < 2; take++) {
        Gazers *gazers = gazers_create(puppet.match);
        recorder_follow(recorder, puppet.match, gazers_replicator(gazers), parcel);
        for (int tick = 0; tick < TAKE_TICKS >> take && puppet_tick(&puppet); tick++) {
            gazers_look(gazers);
        }
        recorder_release(recorder);
        gazers_destroy(gazers);
    }
    recorder_destroy(recorder);
    match_destroy(puppet.match);
    archive_close(archive);
    parcel_destroy(parcel);
}

static void make_specimen(void) {
    record_tour();
    Recording *recording = NULL;
    Error error;
    REQUIRE(recording_open(path.text, &recording, &error) == STATUS_OK);
    const uint32_t count =
        recording_take(recording, recording_take_count(recording) - 1)->end_chunk;
    ChunkBody body = {0};
    specimen = writer_growing(FILE_BYTES_MAX);
    writer_array(&specimen, 2 * (size_t)count);
    for (uint32_t index = 0; index < count; index++) {
        const ChunkHeader *header = recording_chunk(recording, index);
        Reader items;
        const bool has_body =
            recording_read_chunk(recording, index, &body, &items, &error) == STATUS_OK;
        writer_array(&specimen, 2 + (size_t)has_body);
        writer_uint(&specimen, header->kind);
        writer_uint(&specimen, header->tick);
        writer_raw(&specimen, body.bytes, has_body ? header->size : 0);
        writer_uint(&specimen, 0);
    }
    recording_free_body(&body);
    recording_close(recording);
}

static void remove_folder(void) {
    scratch_destroy(&folder);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    tour = puppet_load_tour();
    folder = scratch_create();
    path = scratch_path(&folder, "match.jgr");
    REQUIRE(atexit(remove_folder) == 0);
    make_specimen();
    REQUIRE(use(specimen.bytes, specimen.size));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    use(data, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    Random random = {seed};
    if (!reader_is_well_formed(data, size) || random_below(&random, 8) == 0) {
        size = specimen.size <= max_size ? specimen.size : 0;
        memcpy(data, specimen.bytes, size);
    }
    return mangle(&random, data, size, max_size);
}
