// What the rules say of sound, and that it is the same after a restore.
#include <stdio.h>
#include <stdlib.h>

#include "server/sim/events.h"
#include "server/sim/node.h"
#include "shared/node/sound.h"
#include "tests/server/state/twins.h"
#include "tests/support/process.h"
#include "tests/support/testing.h"
#include "tests/support/wave.h"

static ScratchPath write_game(const char *rules) {
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "game.lua", rules);
    wave_write(&folder, "Coin.wav", 4000, 400, 0, 0);
    wave_write(&folder, "theme.wav", 4000, 31 * 4000, 0, 0);
    scratch_write(&folder, "torn.ogg", "OggS and then nothing of use");
    return folder;
}

static Playing *start(const char *rules) {
    Playing *playing = calloc(1, sizeof *playing);
    assert_that(playing);
    playing->folder = write_game(rules);
    Error error;
    assert_ok(game_load(playing->folder.text, &playing->game, &error), &error);
    assert_ok(match_create(playing->game, &(MatchOptions){0}, &playing->match, &error), &error);
    playing_join(playing, "Ada", false);
    playing_advance(playing, 1);
    return playing;
}

static void assert_events(Playing *playing, const char *expected) {
    char text[1024] = "";
    Unpacker unpacker = {0};
    Event event;
    for (PlayerId audience; events_take(match_scene(playing->match), &event, &audience);) {
        SoundEffect effect;
        assert_true(sound_decode_effect(event.payload, &unpacker, &effect));
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s %g, place %d %g %g, for %u\n",
                 effect.name, (double)effect.volume, event.place, (double)event.position.x,
                 (double)event.position.y, audience);
        blob_release(event.payload);
    }
    reader_free_unpacker(&unpacker);
    assert_string_equal(text, expected);
}

static void effects_have_a_volume_a_place_and_an_audience(void **state) {
    (void)state;
    Playing *playing = start(
        "function game.join(player) local node = scene:add { x = 10, y = 20 } "
        "node:play('coin') node:play('coin', { volume = 0.5, at = { 1, 2 }, player = player }) "
        "scene:play('coin') scene:play('coin', { at = { 3, 4 } }) "
        "player:play('coin', { volume = 0.25 }) player.hud:add { x = 5 }:play('coin') "
        "node:run(action.sequence { action.wait(1), action.sound('coin', { volume = 0.75 }), "
        "action.remove() }) end");
    assert_events(playing, "Coin 1, place 1 10 20, for 0\nCoin 0.5, place 1 11 22, for 1\n"
                           "Coin 1, place 0 0 0, for 0\nCoin 1, place 1 3 4, for 0\n"
                           "Coin 0.25, place 0 0 0, for 1\nCoin 1, place 2 5 0, for 1\n");
    twins_swap(playing);
    playing_advance(playing, 70);
    assert_events(playing, "Coin 0.75, place 1 10 20, for 0\n");
    playing_end(playing);
}

static void music_lasts_through_a_new_scene_and_a_restore(void **state) {
    (void)state;
    Playing *playing = start(
        "function game.join(player) assert(player.music == nil) match.music = 'theme' "
        "player.music = false match:after(0.1, 'next') match:after(0.05, 'quieten') end "
        "function game.quieten() match.music = { name = 'THEME', volume = 0.5, fade = 2 } end "
        "function game.next() match:present('level') end "
        "function game.level() match:after(0.5, 'look') end "
        "function game.look() local player = match:players()[1] "
        "assert(match.music == 'theme' and player.music == false) "
        "player.music = nil assert(player.music == nil) player:play('coin') end");
    playing_advance(playing, 10);
    twins_swap(playing);
    playing_advance(playing, 60);
    assert_events(playing, "Coin 1, place 0 0 0, for 1\n");
    Music music;
    const Appearance *hud = node_appearance(match_scene(playing->match), SCENE_HUD);
    assert_true(sound_decode_music(hud->declared[DECLARED_MUSIC], &music));
    assert_true(music.volume == 0.5F && music.fade_seconds == 2 && music.start_tick == 1);
    playing_end(playing);
}

static void mistakes_are_explained(void **state) {
    (void)state;
    playing_end(
        start("local function fails(text, ...) local _, message = pcall(...) "
              "assert(message and message:find(text, 1, true), message or text) end "
              "local function set(value) match.music = value end "
              "function game.start() fails('did you mean \"Coin\"', action.sound, 'coins') "
              "fails('put a WAV or Ogg', set, 'overture') "
              "fails('lasts 31.0 seconds', scene.play, scene, 'theme') "
              "fails('volume is 2; use 0 to 1', scene.play, scene, 'coin', { volume = 2 }) "
              "fails(\"did you mean 'volume'\", action.sound, 'coin', { volum = 1 }) "
              "fails('must be a player', scene.play, scene, 'coin', { player = 1 }) "
              "fails('fade is -1', set, { name = 'theme', fade = -1 }) "
              "fails(\"the music's name\", set, {}) fails(\"the music's name\", set, true) end"));
}

static void check_reports_a_damaged_sound(void **state) {
    (void)state;
    const ScratchPath folder = write_game("function game.start() scene:play('torn') end");
    Process *check = PROCESS_START("juggler-server", "check", folder.text);
    assert_int_equal(process_wait(check), 1);
    process_await(check, "torn.ogg: this sound is cut short");
    process_destroy(check);
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(effects_have_a_volume_a_place_and_an_audience),
        cmocka_unit_test(music_lasts_through_a_new_scene_and_a_restore),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(check_reports_a_damaged_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
