// Recordings that the real server made, of games whose every moment is known.
#include "client/watch/screening.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/watch/cast.h"
#include "client/watch/props.h"
#include "shared/content/disk.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

// Nodes are told apart by their z.
enum { RUNNER = 1, SPY = 2, SPYS_HAT = 3, BLINK = 4, HUD_OF_NOBODY = 10, SECONDS = 30 };

static const char RULES[] = "game.size = { 200, 100 }\n"
                            "game.max_players = 2\n"
                            "function game.start()\n"
                            "  state.ticks = 0\n"
                            "  state.spy = scene:add { z = 2 }\n"
                            "  state.spy:add { z = 3 }\n"
                            "  state.spy.visible_to = {}\n"
                            "  state.runner = scene:add { z = 1 }\n"
                            "  state.runner:add { z = 5 }\n"
                            "end\n"
                            "function game.join(player) player.hud:add { z = 10 + player.id } end\n"
                            "function game.update()\n"
                            "  local players = match:players()\n"
                            "  state.ticks = state.ticks + 1\n"
                            "  state.runner.x = state.ticks\n"
                            "  if state.ticks == 120 then state.spy.visible_to = players[1] end\n"
                            "  if state.ticks == 720 then state.spy.visible_to = players[2] end\n"
                            "  if state.ticks == 1320 then state.spy.visible_to = nil end\n"
                            "  if state.ticks % 7 == 0 then\n"
                            "    scene:add { z = 4, visible_to = players[2] }\n"
                            "      :run(action.sequence { action.wait(0.2), action.remove() })\n"
                            "  end\n"
                            "  if state.ticks == 200 then scene:play('beep') end\n"
                            "  if state.ticks == 300 then players[2]:play('beep') end\n"
                            "  if state.ticks == 400 then state.spy:play('beep') end\n"
                            "  if state.ticks == 800 then state.spy:play('beep') end\n"
                            "end\n";

typedef struct {
    ScratchPath folder, file;
    Recording *recording;
    Screening *screening;
    uint32_t first, second; // Players.
} Hall;

static void close_file(Hall *hall) {
    screening_destroy(hall->screening);
    recording_close(hall->recording);
}

static void open_file(Hall *hall) {
    Error error;
    assert_ok(recording_open(hall->file.text, &hall->recording, &error), &error);
    assert_ok(screening_create(hall->recording, &hall->screening, &error), &error);
}

static void move(Hall *hall, double seconds) {
    Error error;
    assert_ok(screening_move(hall->screening, seconds, &error), &error);
}

static int set_up(void **state) {
    Hall *hall = *state = calloc(1, sizeof *hall);
    assert_that(hall);
    hall->folder = scratch_create();
    hall->file = scratch_path(&hall->folder, "match.jgr");
    scratch_write(&hall->folder, "game/game.lua", RULES);
    const ScratchPath game = scratch_path(&hall->folder, "game");
    char sound[16384];
    size_t size = sizeof sound;
    assert_int_equal(disk_read("tests/client/sound/tone.ogg", sound, &size), 0);
    scratch_write_bytes(&game, "beep.ogg", sound, size);
    Process *server = PROCESS_START("juggler-server", "run", game.text, "--ticks", "1800", "--bots",
                                    "2", "--record", hall->file.text);
    if (process_wait(server) != 0) {
        fail_msg("%s", process_errors(server));
    }
    process_destroy(server);
    scratch_destroy(&game);
    open_file(hall);
    move(hall, 1);
    const MemberList *list = screening_members(hall->screening);
    assert_int_equal(list->count, 2);
    hall->first = list->members[0].id;
    hall->second = list->members[1].id;
    return 0;
}

static int tear_down(void **state) {
    Hall *hall = *state;
    close_file(hall);
    scratch_destroy(&hall->folder);
    free(hall);
    return 0;
}

static const PictureNode *find(const Picture *picture, uint32_t z) {
    for (uint32_t i = 0; i < picture->count; i++) {
        if (picture->nodes[i]->appearance.numbers[NUMBER_Z] == (float)z) {
            return picture->nodes[i];
        }
    }
    return NULL;
}

static bool sees(Hall *hall, uint32_t player, uint32_t z) {
    const Picture picture = screening_sample(hall->screening, player);
    for (uint32_t i = 0; i < picture.count; i++) {
        const PictureNode *node = picture.nodes[i];
        assert_true(node->parent == PICTURE_NO_PARENT ||
                    picture.nodes[node->parent]->appearance.words[WORD_ID] ==
                        node->appearance.words[WORD_PARENT]);
    }
    return find(&picture, z) != NULL;
}

static double runner_x(Hall *hall) {
    const Picture picture = screening_sample(hall->screening, 0);
    const PictureNode *runner = find(&picture, RUNNER);
    assert_that(runner);
    return runner->appearance.numbers[NUMBER_X];
}

static void any_seek_lands_on_its_moment(void **state) {
    Hall *hall = *state;
    assert_false(recording_is_cut(hall->recording));
    assert_near(screening_length(hall->screening), SECONDS, 0.1);
    const double at_one_second = runner_x(hall);
    assert_near(at_one_second, 60, 4);
    for (uint32_t i = 0; i < 100; i++) {
        const double seconds = 0.5 + (i * 7919 % 2900) / 100.0;
        move(hall, seconds);
        assert_near(runner_x(hall), at_one_second + 60 * (seconds - 1), 0.25);
    }
    move(hall, 1e9);
    assert_near(runner_x(hall), 60 * SECONDS, 3);
    move(hall, -5);
    assert_near(runner_x(hall), 0, 4);
}

static void each_player_sees_what_they_were_let_see(void **state) {
    Hall *hall = *state;
    const struct {
        double seconds;
        bool first, second, spectator;
    } moments[] = {{1, false, false, false}, {2.5, true, false, false},  {25, true, true, true},
                   {11, true, false, false}, {12.5, false, true, false}, {21, false, true, false},
                   {22.5, true, true, true}, {0.5, false, false, false}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        move(hall, moments[i].seconds);
        for (uint32_t z = SPY; z <= SPYS_HAT; z++) {
            assert_int_equal(sees(hall, hall->first, z), moments[i].first);
            assert_int_equal(sees(hall, hall->second, z), moments[i].second);
            assert_int_equal(sees(hall, 0, z), moments[i].spectator);
            assert_int_equal(sees(hall, 999, z), moments[i].spectator);
        }
        assert_true(sees(hall, hall->first, HUD_OF_NOBODY + hall->first));
        assert_false(sees(hall, hall->first, HUD_OF_NOBODY + hall->second));
        assert_true(sees(hall, hall->second, HUD_OF_NOBODY + hall->second));
        assert_false(sees(hall, 0, HUD_OF_NOBODY + hall->first));
    }
}

static void a_hidden_node_never_flashes_between_frames(void **state) {
    Hall *hall = *state;
    for (int frame = 0; frame < 6 * 144; frame++) {
        move(hall, 1 + frame / 144.0);
        assert_false(sees(hall, hall->first, BLINK));
        assert_true(sees(hall, hall->second, BLINK));
    }
}

static uint32_t count_sounds(Hall *hall, uint32_t player) {
    uint32_t count = 0;
    for (int frame = 0; frame < 15 * 25; frame++) {
        move(hall, frame / 25.0);
        count += screening_sample(hall->screening, player).event_count;
        assert_int_equal(screening_sample(hall->screening, player).event_count, 0);
    }
    return count;
}

static void sounds_come_once_to_those_who_heard_them_and_not_on_a_seek(void **state) {
    Hall *hall = *state;
    assert_int_equal(count_sounds(hall, 0), 1);
    assert_int_equal(count_sounds(hall, hall->first), 2);
    assert_int_equal(count_sounds(hall, hall->second), 3);
    move(hall, 4);
    assert_int_equal(screening_sample(hall->screening, 0).event_count, 0);
}

static off_t size_of(const Hall *hall) {
    DiskEntry entry;
    assert_int_equal(disk_examine(hall->file.text, &entry), 0);
    return (off_t)entry.size;
}

static void one_cut_short_plays_up_to_the_cut(void **state) {
    Hall *hall = *state;
    const off_t size = size_of(hall);
    double before = SECONDS;
    for (int tenths = 9; tenths >= 5; tenths--) {
        close_file(hall);
        assert_int_equal(truncate(hall->file.text, size * tenths / 10), 0);
        open_file(hall);
        const double length = screening_length(hall->screening);
        assert_true(recording_is_cut(hall->recording) && length > 1 && length < before);
        move(hall, SECONDS);
        assert_near(runner_x(hall), 60 * length, 4);
        before = length;
    }
}

static void damage_costs_only_the_moments_near_it(void **state) {
    Hall *hall = *state;
    long offset = RECORDING_SIGNATURE_BYTES;
    for (uint32_t i = 0;; i++) {
        const ChunkHeader *chunk = recording_chunk(hall->recording, i);
        offset += CHUNK_HEADER_BYTES + (long)chunk->stored_size;
        if (chunk->kind == CHUNK_FRAMES && chunk->tick > 12 * 60) {
            break;
        }
    }
    close_file(hall);
    FILE *file = fopen(hall->file.text, "r+b");
    assert_that(file && fseek(file, offset - 4, SEEK_SET) == 0 && fputs("oops", file) >= 0);
    assert_int_equal(fclose(file), 0);
    open_file(hall);

    uint32_t failures = 0;
    for (int frame = 0; frame <= 20 * 30; frame++) {
        Error error;
        if (screening_move(hall->screening, frame / 30.0, &error) != STATUS_OK) {
            assert_contains(error.message, "match.jgr");
            failures++;
        }
        assert_true(runner_x(hall) <= 2 * frame + 4);
    }
    assert_in_range(failures, 1, 6);
    assert_near(runner_x(hall), 20 * 60, 4);
}

static void players_are_found_by_name_or_id(void **state) {
    Hall *hall = *state;
    Error error;
    Cast cast;
    assert_ok(cast_read(hall->recording, &cast, &error), &error);
    assert_that(cast.count == 2);
    uint32_t found;
    cast.items[1].name[0] ^= 'a' ^ 'A';
    assert_ok(cast_find(hall->recording, cast.items[1].name, &found, &error), &error);
    assert_int_equal(found, hall->second);
    assert_ok(cast_find(hall->recording, "1", &found, &error), &error);
    assert_int_equal(found, 1);
    assert_int_equal(cast_find(hall->recording, "Nobody", &found, &error), STATUS_NOT_FOUND);
    assert_contains(error.message, cast.items[0].name);
    array_free(&cast);
}

static void art_is_unpacked_without_the_rules_and_cleared_away(void **state) {
    Hall *hall = *state;
    const ScratchPath temporary = scratch_path(&hall->folder, "temporary");
    setenv("TMPDIR", temporary.text, true);
    Error error;
    Props *props;
    assert_int_equal(props_unpack(hall->recording, 0, &props, &error), STATUS_SYSTEM);
    assert_contains(error.message, "set TMPDIR");

    assert_int_equal(disk_make_folders(temporary.text), 0);
    assert_ok(props_unpack(hall->recording, 0, &props, &error), &error);
    unsetenv("TMPDIR");
    Blob *sound;
    assert_ok(folder_read(props_folder(props), "beep.ogg", &sound, &error), &error);
    assert_memory_equal(sound->bytes, "OggS", 4);
    assert_null(folder_find(props_folder(props), "game.lua"));
    blob_release(sound);
    props_destroy(props);
    assert_int_equal(rmdir(temporary.text), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(any_seek_lands_on_its_moment),
        TEST(each_player_sees_what_they_were_let_see),
        TEST(a_hidden_node_never_flashes_between_frames),
        TEST(sounds_come_once_to_those_who_heard_them_and_not_on_a_seek),
        TEST(one_cut_short_plays_up_to_the_cut),
        TEST(damage_costs_only_the_moments_near_it),
        TEST(players_are_found_by_name_or_id),
        TEST(art_is_unpacked_without_the_rules_and_cleared_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
