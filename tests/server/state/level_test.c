// Maps in saves and in `check`.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/check/check.h"
#include "tests/server/state/twins.h"
#include "tests/support/testing.h"

// Keeps a plain table beside the layer, and compares the two.
static const char DIGGING[] =
    "function game.start()\n"
    "  state.ground, state.model = scene:load_map('void'):layer('Ground'), {}\n"
    "  scene:load_map('cave'):remove_object(2)\n"
    "end\n"
    "function game.update()\n"
    "  for _ = 1, 20 do\n"
    "    local cell = math.random(100)\n"
    "    local tile = state.ground:tile(cell % 10, cell // 10)\n"
    "    assert((tile and tile.id) == state.model[cell])\n"
    "    local fills = math.random() < (match.tick % 40 < 20 and 0.9 or 0.05)\n"
    "    state.model[cell] = fills and math.random(0, 7) or nil\n"
    "    state.ground:set_tile(cell % 10, cell // 10, state.model[cell])\n"
    "  end\n"
    "end";

static const char ROOM[] = "<map orientation='orthogonal' width='2' height='1' tilewidth='16' "
                           "tileheight='16'><tileset firstgid='1' name='a' tilewidth='16' "
                           "tileheight='16' tilecount='8' columns='4'><image source='%sship.svg'/>"
                           "</tileset><layer name='Ground' width='2' height='1'>%s</layer></map>";

static void a_restored_match_changes_its_tiles_as_the_first_does(void **state) {
    (void)state;
    Playing *steady = playing_start(DIGGING), *restored = playing_start(DIGGING);
    for (int round = 0; round < 30; round++) {
        twins_swap(restored);
        playing_advance(steady, 3);
        playing_advance(restored, 3);
        assert_true(playing_hash(steady) == playing_hash(restored));
    }
    playing_end(steady);
    playing_end(restored);
}

static ScratchPath write_room(const char *path, const char *up, const char *data) {
    const ScratchPath folder = playing_write_game(
        "function game.start() scene:load_map('room'):layer('Ground'):set_tile(0, 0, 5) end\n"
        "function game.update() assert(scene:find('Ground'):tile(0, 0).id == 5) end");
    char text[1024];
    snprintf(text, sizeof text, ROOM, up, data);
    scratch_write(&folder, path, text);
    return folder;
}

// With an empty `saved`, starts a match and saves it there. Otherwise restores it.
static Status play_room(const char *path, const char *up, const char *data, Writer *saved,
                        Error *error) {
    const ScratchPath folder = write_room(path, up, data);
    const MatchOptions options = match_default_options();
    Game *game = NULL;
    Match *match = NULL;
    assert_ok(game_load(folder.text, &game, error), error);
    const Status status =
        saved->size ? match_restore(game, &options, saved->bytes, saved->size, &match, error)
                    : match_create(game, &options, &match, error);
    if (status == STATUS_OK) {
        assert_ok(match_tick(match, error), error);
        *saved = saved->size ? *saved : twins_save(match);
    }
    match_destroy(match);
    game_destroy(game);
    scratch_destroy(&folder);
    return status;
}

static void a_save_follows_its_map_but_refuses_a_changed_one(void **state) {
    (void)state;
    const char *cells = "<data encoding='csv'>1,2</data>";
    Writer saved = {0};
    Error error;
    assert_ok(play_room("room.tmx", "", cells, &saved, &error), &error);
    assert_ok(play_room("levels/Room.TMX", "../", "<data encoding='base64'>AQAAAAIAAAA=</data>",
                        &saved, &error),
              &error);
    assert_int_equal(play_room("room.tmx", "", "<data encoding='csv'>1,3</data>", &saved, &error),
                     STATUS_NOT_FOUND);
    assert_non_null(strstr(error.message, "room.tmx has changed since the match was saved"));
    assert_int_equal(play_room("hall.tmx", "", cells, &saved, &error), STATUS_NOT_FOUND);
    assert_non_null(strstr(error.message, "room.tmx, which the game no longer has"));
    free(saved.bytes);
}

static void a_damaged_save_is_refused_or_plays_on(void **state) {
    (void)state;
    Playing *playing = playing_start(DIGGING);
    playing_advance(playing, 2);
    const Writer saved = twins_save(playing->match);
    const MatchOptions options = match_default_options();
    uint32_t refused = 0;
    for (size_t at = 0; at < saved.size; at += 2) {
        const uint8_t change = (uint8_t)(1U << at / 2 % 3);
        Match *match = NULL;
        Error error;
        saved.bytes[at] ^= change;
        refused += match_restore(playing->game, &options, saved.bytes, saved.size, &match,
                                 &error) != STATUS_OK ||
                   match_tick(match, &error) != STATUS_OK;
        saved.bytes[at] ^= change;
        match_destroy(match);
    }
    assert_in_range(refused, 1, saved.size / 2 - 1);
    free(saved.bytes);
    playing_end(playing);
}

static CheckResult check(const ScratchPath *folder) {
    CheckResult result = {0};
    check_game(folder->text, &(CheckOptions){.ticks = 10}, &result);
    return result;
}

static void check_lists_warnings_and_every_damaged_map(void **state) {
    (void)state;
    const ScratchPath folder =
        write_room("room.tmx", "", "<data encoding='csv'>1,2</data><sparkle/>");
    CheckResult result = check(&folder);
    assert_int_equal(result.findings.list.count, 0);
    assert_int_equal(result.warnings.list.count, 1);
    assert_non_null(strstr(result.warnings.list.items[0].error.message, "sparkle"));
    findings_free(&result.warnings);

    scratch_write(&folder, "first.tmx", "<map");
    scratch_write(&folder, "second.tmx", "<map");
    result = check(&folder);
    assert_int_equal(result.findings.list.count, 2);
    assert_non_null(strstr(result.findings.list.items[1].error.message, "second.tmx"));
    findings_free(&result.findings);
    scratch_destroy(&folder);
}

static void two_maps_of_one_name_are_refused(void **state) {
    (void)state;
    const ScratchPath folder = write_room("room.tmx", "", "<data encoding='csv'>1,2</data>");
    char text[1024];
    snprintf(text, sizeof text, ROOM, "../", "<data encoding='csv'>1,2</data>");
    scratch_write(&folder, "old/ROOM.tmx", text);
    Game *game = NULL;
    Error error;
    assert_int_equal(game_load(folder.text, &game, &error), STATUS_INVALID);
    assert_non_null(strstr(error.message, "old/ROOM.tmx and room.tmx are both the map"));
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_match_changes_its_tiles_as_the_first_does),
        cmocka_unit_test(a_save_follows_its_map_but_refuses_a_changed_one),
        cmocka_unit_test(a_damaged_save_is_refused_or_plays_on),
        cmocka_unit_test(check_lists_warnings_and_every_damaged_map),
        cmocka_unit_test(two_maps_of_one_name_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
