#include <stdio.h>
#include <string.h>

#include "server/sim/node.h"
#include "shared/base/random.h"
#include "shared/node/emitter.h"
#include "tests/server/match/reloading.h"
#include "tests/support/testing.h"

#define GAME "game.lua"

static const char SCORING[] =
    "game.inputs = { go = { button = 'space' } }\n"
    "game.max_players = 8\n"
    "function game.start() state.score = 0 state.ship = scene:add { texture = 'ship' } end\n"
    "function game.join(player) print('join', player.id, player.name) end\n"
    "function game.update()\n"
    "  for _, player in ipairs(match:players()) do\n"
    "    if player.input.go then state.score = state.score + 1 end\n"
    "  end\n"
    "  state.ship.x = state.ship.x + math.random(9)\n"
    "  --later\n"
    "end\n"
    "function game.engine_reloaded() print(match.tick, state.score, #match:players()) end\n";

static const InputFrame GOING = {.buttons = 1};

static void expect_failure(Playing *playing, const char *part) {
    Error error;
    assert_int_not_equal(match_tick(playing->match, &error), STATUS_OK);
    assert_that(match_failure(playing->match));
    assert_contains(match_failure(playing->match)->message, part);
}

static void restart(Playing *playing) {
    Error error;
    Match *match = NULL;
    const MatchOptions options = reloading_options(playing);
    assert_ok(match_restart(playing->match, playing->game, &options, &match, &error), &error);
    match_destroy(playing->match);
    playing->match = match;
    playing->printed[0] = '\0';
}

static void new_rules_and_settings_take_over_the_state(void **state) {
    (void)state;
    Playing *playing = reloading_start(SCORING, NULL);
    match_set_input(playing->match, playing_join(playing, "Ada", false), &GOING);
    playing_advance(playing, 5);
    const uint64_t hash = playing_hash(playing);
    reloading_reload(playing);
    assert_int_equal(playing_hash(playing), hash);

    reloading_edit(playing, GAME, "score + 1", "score + 100");
    reloading_edit(playing, GAME, "{ go =", "{ duck = { button = 'x' }, go =");
    reloading_edit(playing, GAME, "game.max_players = 8",
                   "game.title = 'New' game.max_players = 3");
    reloading_reload(playing);
    playing_advance(playing, 2);
    reloading_reload(playing);
    assert_string_equal(playing->printed, "7\t205\t1\n");
    assert_string_equal(game_info(match_game(playing->match))->title, "New");
    playing_end(playing);
}

static void a_failed_reload_says_why_and_leaves_the_match_alone(void **state) {
    (void)state;
    static const struct {
        const char *before, *after, *message;
        bool must_restart;
    } cases[] = {
        {"print(match.tick", "error('oops') print(match.tick", "game.lua:12", false},
        {"game.max_players = 8", "game.tick_rate = 30", "tick_rate", true},
        {"game.max_players = 8", "game.max_players = 1", "max_players", true},
    };
    Playing *playing = reloading_start(SCORING, NULL);
    playing_join(playing, "Ada", false);
    playing_join(playing, "Bo", true);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        playing_advance(playing, 1);
        const uint64_t hash = playing_hash(playing);
        reloading_edit(playing, GAME, cases[i].before, cases[i].after);
        Error error;
        bool must_restart = !cases[i].must_restart;
        assert_int_not_equal(reloading_try(playing, &must_restart, &error), STATUS_OK);
        assert_contains(error.message, cases[i].message);
        assert_int_equal(must_restart, cases[i].must_restart);
        assert_int_equal(playing_hash(playing), hash);
        reloading_edit(playing, GAME, cases[i].after, cases[i].before);
    }
    playing_end(playing);
}

static void meddle(Random *random, Match *const matches[2]) {
    const uint64_t what = random_below(random, 12);
    const uint32_t player = 1 + (uint32_t)random_below(random, 8);
    const InputFrame input = {.buttons = (uint32_t)random_below(random, 2)};
    Status joined[2] = {STATUS_OK, STATUS_OK};
    for (int i = 0; i < 2; i++) {
        if (what == 0) {
            joined[i] = match_join(matches[i], "Guest", player > 6, &(uint32_t){0}, &(Error){0});
        } else if (what == 1) {
            match_leave(matches[i], player);
        } else if (what == 2) {
            match_set_connected(matches[i], player, input.buttons);
        } else {
            match_set_input(matches[i], player, &input);
        }
    }
    assert_int_equal(joined[0], joined[1]);
}

static void a_mended_match_is_the_one_that_never_failed(void **state) {
    (void)state;
    for (uint32_t tick = 1; tick < 140; tick += 20) {
        print_message("seed and failing tick %u\n", tick);
        Random random = {tick};
        char fault[96];
        snprintf(fault, sizeof fault, "if match.tick == %u then error('oops') end", tick);
        Playing *sound = playing_start(SCORING), *faulty = reloading_start(SCORING, NULL);
        reloading_edit(faulty, GAME, "--later", fault);
        reloading_reload(faulty);
        Match *const both[2] = {sound->match, faulty->match};
        for (uint32_t now = 1; now < tick; now++) {
            meddle(&random, both);
            playing_advance(sound, 1);
            playing_advance(faulty, 1);
        }
        assert_int_equal(playing_join(sound, "Ada", false), playing_join(faulty, "Ada", false));
        expect_failure(faulty, "game.lua:10");
        for (int call = 0; call < 20; call++) {
            meddle(&random, both);
        }
        reloading_edit(faulty, GAME, fault, "");
        reloading_reload(faulty);
        assert_int_equal(playing_hash(faulty), playing_hash(sound));
        playing_advance(sound, 3);
        playing_advance(faulty, 3);
        assert_int_equal(playing_hash(faulty), playing_hash(sound));
        playing_end(sound);
        playing_end(faulty);
    }
}

static void going_back_keeps_edits_and_a_long_pause_of_input(void **state) {
    (void)state;
    Playing *playing = reloading_start(SCORING, NULL);
    reloading_edit(playing, GAME, "--later", "assert(match.tick < 5)");
    reloading_reload(playing);
    const uint32_t player = playing_join(playing, "Ada", false);
    playing_advance(playing, 2);
    for (uint32_t call = 0; call < 40000; call++) {
        match_set_input(playing->match, player, &(InputFrame){.buttons = call % 2});
    }
    playing_advance(playing, 1);
    const NodeId ship = node_first_child(match_scene(playing->match), SCENE_ROOT);
    Error error;
    assert_ok(node_set_number(match_scene(playing->match), ship, NUMBER_Y, 77, &error), &error);
    match_note_edit(playing->match);
    playing_advance(playing, 1);
    const uint64_t before = playing_hash(playing);
    expect_failure(playing, "assert");

    uint64_t hash = 0;
    assert_that(match_last_sound(playing->match));
    assert_ok(match_hash(match_last_sound(playing->match), &hash, &error), &error);
    assert_int_equal(hash, before);
    playing_end(playing);
}

static void a_failed_start_waits_for_its_fix_with_its_players(void **state) {
    (void)state;
    Playing *playing = reloading_start("function game.start() error('oops') end\n"
                                       "function game.join(p) print(p.id, p.name) end",
                                       NULL);
    match_leave(playing->match, playing_join(playing, "Gone", false));
    playing_join(playing, "Ada", false);
    expect_failure(playing, "game.lua:1");
    assert_null(match_last_sound(playing->match));
    reloading_edit(playing, GAME, "oops", "again");
    reloading_reload(playing);
    expect_failure(playing, "again");
    reloading_edit(playing, GAME, "error('again')", "");
    reloading_reload(playing);
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "2\tAda\n");
    playing_end(playing);
}

static void a_restart_keeps_seats_and_can_be_reloaded(void **state) {
    (void)state;
    Playing *playing = reloading_start(SCORING, NULL);
    match_set_input(playing->match, playing_join(playing, "Ada", false), &GOING);
    const uint32_t gone = playing_join(playing, "Gone", false);
    playing_advance(playing, 9);
    match_leave(playing->match, gone);
    restart(playing);
    playing_advance(playing, 2);
    assert_string_equal(playing->printed, "join\t1\tAda\n");
    reloading_reload(playing);
    assert_string_equal(playing->printed, "2\t2\t1\n");
    assert_int_equal(playing_join(playing, "Bo", false), 3);
    playing_end(playing);
}

static void a_state_that_cannot_be_saved_plays_on_but_must_restart(void **state) {
    (void)state;
    Playing *playing =
        reloading_start("function game.start() state.act = function() end end\n"
                        "function game.join(p) print(p.id) assert(match.tick < 9) end",
                        NULL);
    playing_advance(playing, 70);
    playing_join(playing, "Ada", false);
    playing_join(playing, "Bo", false);
    expect_failure(playing, "assert");
    Error error;
    bool must_restart = false;
    assert_int_not_equal(reloading_try(playing, &must_restart, &error), STATUS_OK);
    assert_true(must_restart);
    assert_contains(error.message, "state.act");
    restart(playing);
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "1\n2\n");
    playing_end(playing);
}

static void a_sprite_follows_its_image_unless_it_was_sized(void **state) {
    (void)state;
    Playing *playing = reloading_start(
        "function game.start()\n"
        "  state.plain = scene:add { texture = 'ship' }\n"
        "  state.sized = scene:add { texture = 'ship', width = 10, height = 32 }\n"
        "  state.shown = scene:add {}\n"
        "  state.shown:run(action.animate({ 'coin1', 'ship' }, 0.5, { resize = true }))\n"
        "end\n"
        "function game.join(player) state.own = player.hud:add { texture = 'ship' } end\n"
        "function game.update() if match.tick == 45 then\n"
        "  print(state.plain.width, state.sized.width, state.shown.width, state.own.width)\n"
        "end end",
        NULL);
    playing_join(playing, "Ada", false);
    playing_join(playing, "Bo", false);
    playing_advance(playing, 1);
    reloading_edit(playing, "ship.svg", "width='64'", "width='90'");
    scratch_write(&playing->folder, "a.svg",
                  "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>");
    reloading_reload(playing);
    playing_advance(playing, 44);
    assert_string_equal(playing->printed, "90.0\t10.0\t90.0\t90.0\n");
    playing_end(playing);
}

static void a_looping_tag_follows_its_sheet(void **state) {
    (void)state;
    Playing *playing = reloading_start(
        "function game.start() -- hero.json\n"
        "  state.own, state.paced = scene:add {}, scene:add {}\n"
        "  state.own:run(action.forever(action.animate('walk')))\n"
        "  state.paced:run(action.forever(action.animate('walk', 0.1)))\n"
        "end\n"
        "function game.update()\n"
        "  if match.tick == 3 then state.first = state.own.texture end\n"
        "  if match.tick == 14 then\n"
        "    print(state.own.texture == state.first, state.paced.texture == state.first)\n"
        "  end\n"
        "end",
        NULL);
    playing_advance(playing, 4);
    reloading_edit(playing, "hero.json", "\"duration\": 100", "\"duration\": 900");
    reloading_reload(playing);
    playing_advance(playing, 10);
    assert_string_equal(playing->printed, "true\tfalse\n");
    reloading_reload(playing);
    playing_end(playing);
}

static void an_emitter_follows_its_file_under_what_the_rules_set(void **state) {
    (void)state;
    Playing *playing = reloading_start(
        "function game.start() scene:add { emitter = { file = 'fire', lifetime = 3 } } end",
        (const char *[]){"fire.json",
                         "{\"texture\": \"ship\", \"birth_rate\": 90, \"lifetime\": 1}", NULL});
    playing_advance(playing, 4);
    reloading_edit(playing, "fire.json", "90, \"lifetime\": 1", "25, \"lifetime\": 2");
    reloading_reload(playing);
    const Scene *scene = match_scene(playing->match);
    const Appearance *look = node_appearance(scene, node_first_child(scene, SCENE_ROOT));
    Emitter emitter;
    assert_true(emitter_decode(look->declared[DECLARED_EMITTER], &emitter));
    assert_near(emitter.birth_rate, 25, 0);
    assert_near(emitter.lifetime, 3, 0);
    assert_int_equal(emitter.start_tick, 0);
    playing_end(playing);
}

static void a_real_game_is_unchanged_by_reloading_the_same_files(void **state) {
    (void)state;
    Playing playing = {.folder = {"games/arena"}};
    Error error;
    const MatchOptions options = reloading_options(&playing);
    assert_ok(game_load(playing.folder.text, &playing.game, &error), &error);
    assert_ok(match_create(playing.game, &options, &playing.match, &error), &error);
    for (int round = 0; round < 4; round++) {
        playing_join(&playing, "Bot", true);
        playing_advance(&playing, 70);
        const uint64_t hash = playing_hash(&playing);
        reloading_reload(&playing);
        assert_int_equal(playing_hash(&playing), hash);
    }
    match_destroy(playing.match);
    game_destroy(playing.game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_rules_and_settings_take_over_the_state),
        cmocka_unit_test(a_failed_reload_says_why_and_leaves_the_match_alone),
        cmocka_unit_test(a_mended_match_is_the_one_that_never_failed),
        cmocka_unit_test(going_back_keeps_edits_and_a_long_pause_of_input),
        cmocka_unit_test(a_failed_start_waits_for_its_fix_with_its_players),
        cmocka_unit_test(a_restart_keeps_seats_and_can_be_reloaded),
        cmocka_unit_test(a_state_that_cannot_be_saved_plays_on_but_must_restart),
        cmocka_unit_test(a_sprite_follows_its_image_unless_it_was_sized),
        cmocka_unit_test(a_looping_tag_follows_its_sheet),
        cmocka_unit_test(an_emitter_follows_its_file_under_what_the_rules_set),
        cmocka_unit_test(a_real_game_is_unchanged_by_reloading_the_same_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
