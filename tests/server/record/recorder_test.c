#include "server/record/recorder.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "client/mirror/mirror.h"
#include "server/match/journal.h"
#include "server/match/match_inspect.h"
#include "server/match/match_progress.h"
#include "server/match/reload.h"
#include "server/record/replay.h"
#include "shared/base/random.h"
#include "shared/recording/reel.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define SECRETS "tests/server/record/secrets"
#define KEPT "tests/server/record/version_1.jgr"

enum { TICKS = 400, NODES_MAX = 128, SEATS = 3 };

// What one node was at one tick. `seers` has a bit for each player id, and bit 0 for spectators.
typedef struct {
    bool exists;
    float x;
    uint32_t seers;
} Truth;

typedef struct {
    ScratchPath folder;
    Game *game;
    Parcel *parcel;
    Archive *archive;
    Recorder *recorder;
    Match *match;
    Replicator *replicator;
    Random random;
    Truth truths[TICKS + 1][NODES_MAX];
} Rig;

static Error error;

static int set_up(void **state) {
    Rig *rig = *state = calloc(1, sizeof *rig);
    assert_that(rig);
    rig->folder = scratch_create();
    assert_ok(game_load(SECRETS, &rig->game, &error), &error);
    assert_ok(parcel_create(game_folder(rig->game), &rig->parcel, &error), &error);
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    archive_close(rig->archive);
    parcel_destroy(rig->parcel);
    game_destroy(rig->game);
    scratch_destroy(&rig->folder);
    free(rig);
    return 0;
}

static void open_archive(Rig *rig, uint64_t bytes_max) {
    archive_close(rig->archive);
    const ArchiveOptions options = {.folder = rig->folder.text, .bytes_max = bytes_max};
    assert_ok(archive_open(&options, &rig->archive, &error), &error);
}

static void follow(Rig *rig, Match *match) {
    rig->match = match;
    rig->replicator =
        replicator_create_with(match_scene(match), (ReplicatorOptions){.game_size = {320, 240}});
    recorder_follow(rig->recorder, match, rig->replicator, rig->parcel);
}

static void begin(Rig *rig, uint32_t id) {
    const MatchOptions options = match_default_options();
    Match *match = NULL;
    assert_ok(match_create(rig->game, &options, &match, &error), &error);
    rig->recorder = recorder_create(rig->archive, "secrets", id);
    follow(rig, match);
    assert_ok(match_join(match, "Zoë", false, &(uint32_t){0}, &error), &error);
    assert_ok(match_join(match, "Bot", true, &(uint32_t){0}, &error), &error);
}

static void note_truths(Rig *rig, uint32_t tick) {
    const Scene *scene = match_scene(rig->match);
    for (uint32_t slot = 0; tick <= TICKS && slot < observe_slot_count(scene); slot++) {
        const Appearance *node = observe_appearance(scene, slot);
        if (node) {
            assert_that(node->words[WORD_ID] < NODES_MAX);
            Truth *truth = &rig->truths[tick][node->words[WORD_ID]];
            *truth = (Truth){true, node->numbers[NUMBER_X], 0};
            for (uint32_t player = 0; player <= SEATS; player++) {
                truth->seers |= (uint32_t)observe_shows(scene, slot, player) << player;
            }
        }
    }
}

static void play(Rig *rig, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        const InputFrame input = {.sticks = {{(int8_t)(random_next(&rig->random) % 128), -9}}};
        match_set_input(rig->match, 1, &input);
        assert_ok(match_tick(rig->match, &error), &error);
        const uint32_t tick = match_current_tick(rig->match);
        if (tick % 2 == 0) {
            assert_int_equal(replicator_capture(rig->replicator, tick), STATUS_OK);
            note_truths(rig, tick);
        }
    }
}

static uint64_t end(Rig *rig) {
    uint64_t hash = 0;
    assert_ok(match_hash(rig->match, &hash, &error), &error);
    recorder_destroy(rig->recorder);
    replicator_destroy(rig->replicator);
    match_destroy(rig->match);
    return hash;
}

// NULL if that match has no recording.
static Recording *open_recording(const Rig *rig, uint32_t id) {
    char pattern[600];
    snprintf(pattern, sizeof pattern, "%s/*-secrets-%u.jgr", rig->folder.text, id);
    glob_t found;
    Recording *recording = NULL;
    if (glob(pattern, 0, NULL, &found) == 0) {
        assert_ok(recording_open(found.gl_pathv[0], &recording, &error), &error);
        globfree(&found);
    }
    return recording;
}

static Status verify(const Recording *recording, const Game *game, ReplayReport *report) {
    return replay_verify(recording, &game, 1, report, &error);
}

static uint64_t record_busy_match(Rig *rig) {
    open_archive(rig, 1 << 20);
    begin(rig, 1);
    play(rig, 100);
    assert_ok(match_join(rig->match, "Late", false, &(uint32_t){0}, &error), &error);
    uint8_t bytes[32];
    Writer news = writer_into(bytes, sizeof bytes);
    passbook_write_account_news(&news, 3, ACCOUNT_OPEN, "\x81\xa1n\x07", 4);
    assert_true(match_tell(rig->match, news.bytes, news.size));
    play(rig, 100);
    match_set_connected(rig->match, 3, false);
    assert_ok(match_inspect_drag(rig->match, 3, 5, 5, &error), &error);
    play(rig, 120);
    match_leave(rig->match, 2);
    play(rig, 80);
    const uint64_t hash = end(rig);
    assert_ok(archive_flush(rig->archive, &error), &error);
    return hash;
}

static void joins_inputs_progress_and_edits_replay_to_the_same_hash(void **state) {
    Rig *rig = *state;
    const uint64_t hash = record_busy_match(rig);
    Recording *recording = open_recording(rig, 1);
    ReplayReport report;
    assert_ok(verify(recording, rig->game, &report), &error);
    assert_int_equal(report.ticks, TICKS);
    assert_int_equal(report.hash, hash);
    assert_false(recording_is_cut(recording));
    recording_close(recording);
}

static void note_seers(const ReelFrame *frame, uint32_t seers[NODES_MAX]) {
    for (uint32_t i = 0; i < frame->audience_count; i++) {
        const ReelAudience *audience = &frame->audiences[i];
        seers[audience->node] = audience->is_public ? UINT32_MAX : 0;
        for (uint32_t place = 0; place < frame->player_count; place++) {
            seers[audience->node] |= (uint32_t)(audience->players >> place & 1)
                                     << frame->players[place].id;
        }
    }
}

static void assert_shows(Picture picture, const uint32_t *seers, const Truth *truths) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < NODES_MAX; id++) {
        count += truths[id].exists;
    }
    assert_int_equal(picture.count, count);
    for (uint32_t i = 0; i < picture.count; i++) {
        const Appearance *node = &picture.nodes[i]->appearance;
        const uint32_t id = node->words[WORD_ID];
        assert_near(node->numbers[NUMBER_X], truths[id].x, 0.13);
        assert_int_equal(seers[id] & ((2U << SEATS) - 1), truths[id].seers);
    }
}

// Gives the number of events.
static uint32_t check_frames(const Rig *rig, Reel *reel, uint32_t first_tick) {
    Mirror *mirror = mirror_create(60);
    uint32_t seers[NODES_MAX], events = 0;
    memset(seers, 0xff, sizeof seers);
    ReelFrame frame;
    for (uint32_t tick = first_tick; tick <= TICKS; tick += 2) {
        assert_ok(reel_next(reel, &frame, &error), &error);
        assert_int_equal(frame.tick, tick);
        assert_int_equal(frame.is_key, tick == first_tick);
        assert_string_equal(frame.players[0].name, "Zoë");
        MirrorReceipt receipt;
        assert_int_equal(mirror_receive(mirror, frame.snapshot, frame.snapshot_size, &receipt),
                         STATUS_OK);
        note_seers(&frame, seers);
        assert_shows(mirror_sample(mirror, tick), seers, rig->truths[tick]);
        events += frame.event_count;
    }
    assert_int_equal(reel_next(reel, &frame, &error), STATUS_NOT_FOUND);
    mirror_destroy(mirror);
    return events;
}

static void frames_hold_every_node_and_its_audience_from_any_keyframe(void **state) {
    Rig *rig = *state;
    record_busy_match(rig);
    Recording *recording = open_recording(rig, 1);
    Reel *reel = reel_create(recording);
    assert_int_equal(check_frames(rig, reel, 2), TICKS / 15);
    reel_seek(reel, 0, 350);
    check_frames(rig, reel, 302);
    reel_destroy(reel);
    recording_close(recording);
}

static void a_reload_is_a_take_that_needs_its_own_rules(void **state) {
    Rig *rig = *state;
    scratch_write(&rig->folder, "next/game.lua", "function game.update() state.n = 1 end");
    Game *next = NULL;
    assert_ok(game_load(scratch_path(&rig->folder, "next").text, &next, &error), &error);
    open_archive(rig, 1 << 20);
    begin(rig, 1);
    play(rig, 50);
    const MatchOptions options = match_default_options();
    Match *fresh = NULL;
    assert_ok(match_restart(rig->match, next, &options, &fresh, &error), &error);
    recorder_release(rig->recorder);
    replicator_destroy(rig->replicator);
    match_destroy(rig->match);
    follow(rig, fresh);
    play(rig, 30);
    const uint64_t hash = end(rig);
    assert_ok(archive_flush(rig->archive, &error), &error);

    Recording *recording = open_recording(rig, 1);
    ReplayReport report;
    assert_ok(replay_verify(recording, (const Game *[]){next, rig->game}, 2, &report, &error),
              &error);
    assert_int_equal(report.ticks, 80);
    assert_int_equal(report.hash, hash);
    assert_ok(verify(recording, next, &report), &error);
    assert_int_equal(report.skipped, 1);
    RecordingFile file;
    assert_ok(recording_read_file(recording, 1, 0, &file, &error), &error);
    assert_string_equal(file.path, "coin.svg");
    recording_close(recording);
    game_destroy(next);
}

static void a_change_that_was_not_recorded_is_found(void **state) {
    Rig *rig = *state;
    open_archive(rig, 1 << 20);
    begin(rig, 1);
    play(rig, 10);
    journal_attach(rig->match, (Journal){0});
    match_leave(rig->match, 1);
    end(rig);
    assert_ok(archive_flush(rig->archive, &error), &error);
    Recording *recording = open_recording(rig, 1);
    assert_int_equal(verify(recording, rig->game, &(ReplayReport){0}), STATUS_INVALID);
    assert_contains(error.message, "strays from the recording between ticks 0 and 10");
    recording_close(recording);
}

static void the_cap_removes_the_oldest_and_only_the_servers_own(void **state) {
    Rig *rig = *state;
    const ScratchPath favourite = scratch_write(&rig->folder, "favourite.jgr", "mine");
    const ScratchPath old = scratch_write(&rig->folder, "20200101-000000-arena-7.jgr", "old");
    open_archive(rig, 12000);
    for (uint32_t id = 1; id <= 8; id++) {
        begin(rig, id);
        play(rig, 60);
        end(rig);
    }
    assert_ok(archive_flush(rig->archive, &error), &error);
    assert_in_range(archive_counters(rig->archive).bytes_stored, 6000, 12000);
    assert_int_equal(access(favourite.text, F_OK), 0);
    assert_int_not_equal(access(old.text, F_OK), 0);
    assert_null(open_recording(rig, 1));
    Recording *newest = open_recording(rig, 8);
    assert_false(recording_is_cut(newest));
    recording_close(newest);

    begin(rig, 9);
    play(rig, 1200);
    end(rig);
    assert_int_equal(archive_flush(rig->archive, &error), STATUS_SYSTEM);
    assert_contains(error.message, "raise --record-size");
    assert_in_range(archive_counters(rig->archive).bytes_stored, 1, 12000);
}

static void a_disk_that_refuses_cuts_the_recording_and_not_the_match(void **state) {
    Rig *rig = *state;
    open_archive(rig, 1 << 20);
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, before.rlim_max}), 0);
    begin(rig, 1);
    play(rig, 600);
    end(rig);
    const Status status = archive_flush(rig->archive, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_int_equal(status, STATUS_SYSTEM);
    assert_int_equal(archive_counters(rig->archive).errors, 1);
    assert_int_equal(archive_counters(rig->archive).open, 0);

    Recording *recording = open_recording(rig, 1);
    ReplayReport report;
    assert_true(recording_is_cut(recording));
    assert_ok(verify(recording, rig->game, &report), &error);
    assert_in_range(report.ticks, 59, 599);
    recording_close(recording);
}

static uint32_t count_frames(Recording *recording) {
    Reel *reel = reel_create(recording);
    uint32_t count = 0;
    while (reel_next(reel, &(ReelFrame){0}, &error) == STATUS_OK) {
        count++;
    }
    reel_destroy(reel);
    return count;
}

static void a_recording_of_version_1_opens_and_replays(void **state) {
    const Rig *rig = *state;
    Recording *recording = NULL;
    assert_ok(recording_open(KEPT, &recording, &error), &error);
    assert_int_equal(recording_take(recording, 0)->last_tick, 320);
    assert_int_equal(count_frames(recording), 161);
    Reader names;
    assert_ok(recording_read_textures(recording, 0, &names, &error), &error);
    char name[16];
    reader_string(&names, name, sizeof name);
    assert_string_equal(name, "coin");
    // If this strays, the simulation has changed: raise SIMULATION_VERSION.
    assert_int_equal(verify(recording, rig->game, &(ReplayReport){0}),
                     SIMULATION_VERSION == 1 ? STATUS_OK : STATUS_INVALID);
    recording_close(recording);
}

static size_t read_kept(uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(KEPT, "rb");
    assert_that(file);
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

static Status open_bytes(const Rig *rig, const uint8_t *bytes, size_t size, Recording **out) {
    return recording_open(scratch_write_bytes(&rig->folder, "copy.jgr", bytes, size).text, out,
                          &error);
}

static void one_cut_anywhere_plays_up_to_the_cut(void **state) {
    const Rig *rig = *state;
    uint8_t bytes[1 << 15];
    const size_t size = read_kept(bytes, sizeof bytes);
    uint32_t frames = 0;
    for (size_t cut = (size - 1) % 53; cut < size; cut += 53) {
        Recording *recording = NULL;
        if (open_bytes(rig, bytes, cut, &recording) != STATUS_OK) {
            assert_int_equal(frames, 0);
            assert_contains(error.message, "copy.jgr: ");
            continue;
        }
        assert_true(recording_is_cut(recording));
        assert_in_range(count_frames(recording), frames, 161);
        frames = count_frames(recording);
        recording_close(recording);
    }
    assert_int_equal(frames, 161);
}

static void no_changed_byte_passes_for_a_whole_recording(void **state) {
    const Rig *rig = *state;
    uint8_t bytes[1 << 15];
    const size_t size = read_kept(bytes, sizeof bytes);
    for (size_t at = 0; at < size; at += 151) {
        bytes[at] ^= 0x10;
        Recording *recording = NULL;
        assert_true(open_bytes(rig, bytes, size, &recording) != STATUS_OK ||
                    recording_is_cut(recording) ||
                    verify(recording, rig->game, &(ReplayReport){0}) != STATUS_OK);
        recording_close(recording);
        bytes[at] ^= 0x10;
    }
}

static void later_formats_and_simulations_are_refused(void **state) {
    const Rig *rig = *state;
    uint8_t bytes[1 << 15], body[512];
    const size_t size = read_kept(bytes, sizeof bytes);
    Recording *recording = NULL;
    bytes[RECORDING_MAGIC_BYTES] = RECORDING_VERSION + 1;
    assert_int_equal(open_bytes(rig, bytes, size, &recording), STATUS_INVALID);
    assert_contains(error.message, "use a later release");

    ChunkHeader header;
    const uint8_t *first = bytes + RECORDING_SIGNATURE_BYTES;
    assert_that(chunk_read_header(first, &header) && header.size < sizeof body);
    assert_true(chunk_read_body(&header, first + CHUNK_HEADER_BYTES, body));
    body[1] = SIMULATION_VERSION + 1;
    Writer later = writer_growing(sizeof bytes);
    chunk_write_signature(&later);
    chunk_write(&later, CHUNK_TAKE, 0, body, header.size, false);
    const uint8_t *rest = first + CHUNK_HEADER_BYTES + header.stored_size;
    writer_raw(&later, rest, (size_t)(bytes + size - rest));
    assert_ok(open_bytes(rig, later.bytes, later.size, &recording), &error);
    free(later.bytes);
    assert_int_equal(count_frames(recording), 161);
    assert_int_equal(verify(recording, rig->game, &(ReplayReport){0}), STATUS_INVALID);
    assert_contains(error.message, "simulation version");
    recording_close(recording);
}

#define RIGGED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        RIGGED(joins_inputs_progress_and_edits_replay_to_the_same_hash),
        RIGGED(frames_hold_every_node_and_its_audience_from_any_keyframe),
        RIGGED(a_reload_is_a_take_that_needs_its_own_rules),
        RIGGED(a_change_that_was_not_recorded_is_found),
        RIGGED(the_cap_removes_the_oldest_and_only_the_servers_own),
        RIGGED(a_disk_that_refuses_cuts_the_recording_and_not_the_match),
        RIGGED(a_recording_of_version_1_opens_and_replays),
        RIGGED(one_cut_anywhere_plays_up_to_the_cut),
        RIGGED(no_changed_byte_passes_for_a_whole_recording),
        RIGGED(later_formats_and_simulations_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
