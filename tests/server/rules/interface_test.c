// Taps and widgets, from what a client may send to what the handlers are told.
#include <stdlib.h>
#include <string.h>

#include "server/sim/node.h"
#include "server/sim/player.h"
#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

#define TELL                                          \
    "function game.tell(node, player, target, x, y) " \
    "  print(node.name, player.name, target.name, x, y) return node.data.keep end "
#define SHOW "function game.show(node, player, value) print(node.name, player.name, value) end "

typedef struct {
    Playing *playing;
    uint32_t ann;
    uint32_t bob;
} Table;

static Table sit_down(const char *rules) {
    Table table = {.playing = checking_start(rules)};
    table.ann = playing_join(table.playing, "Ann", false);
    table.bob = playing_join(table.playing, "Bob", false);
    playing_advance(table.playing, 1);
    return table;
}

static NodeId named(const Table *table, const char *name) {
    const Scene *scene = match_scene(table->playing->match);
    const NodeId roots[] = {SCENE_ROOT, SCENE_HUD, player_find(scene, table->ann)->hud};
    NodeId node = 0;
    for (size_t i = 0; i < COUNT_OF(roots) && !node; i++) {
        node = node_find(scene, roots[i], name, 0);
    }
    return node;
}

static void make(const Table *table, uint32_t player, Gesture gesture) {
    assert_true(match_add_gesture(table->playing->match, player, &gesture));
}

static void tap(const Table *table, uint32_t player, NodeId node) {
    make(table, player, (Gesture){.node = node, .scene_point = {1, 2}, .screen_point = {3, 4}});
}

static void assert_tick_prints(const Table *table, const char *lines) {
    table->playing->printed[0] = '\0';
    playing_advance(table->playing, 1);
    assert_string_equal(table->playing->printed, lines);
}

static void a_tap_bubbles_until_a_handler_keeps_it(void **state) {
    (void)state;
    const Table table =
        sit_down(TELL "function game.start() scene.name, scene.on_tap = 'scene', 'tell' "
                      "  local board = scene:add { name = 'board', on_tap = 'tell' } "
                      "  board:add { name = 'cell' }:add { name = 'pet', on_tap = 'tell' } "
                      "  board:add { name = 'lid', on_tap = 'tell', data = { keep = true } } "
                      "  scene.hud:add { name = 'map', on_tap = 'tell' } "
                      "  scene.hud:add { name = 'ok', button = 'OK', on_tap = 'tell' } "
                      "  scene.hud:add { name = 'bare', button = true } end");
    tap(&table, table.ann, named(&table, "pet"));
    assert_tick_prints(&table, "pet\tAnn\tpet\t1.0\t2.0\nboard\tAnn\tpet\t1.0\t2.0\n"
                               "scene\tAnn\tpet\t1.0\t2.0\n");
    tap(&table, table.bob, named(&table, "lid"));
    tap(&table, table.ann, SCENE_ROOT);
    assert_tick_prints(&table, "lid\tBob\tlid\t1.0\t2.0\nscene\tAnn\tscene\t1.0\t2.0\n");
    tap(&table, table.ann, named(&table, "map"));
    assert_tick_prints(&table, "map\tAnn\tmap\t3.0\t4.0\nscene\tAnn\tmap\t1.0\t2.0\n");
    tap(&table, table.ann, named(&table, "ok"));
    tap(&table, table.ann, named(&table, "bare"));
    assert_tick_prints(&table, "ok\tAnn\tok\t3.0\t4.0\nscene\tAnn\tbare\t1.0\t2.0\n");
    playing_end(table.playing);
}

static void a_handler_may_remove_what_was_tapped(void **state) {
    (void)state;
    const Table table =
        sit_down(TELL "function game.take(coin) coin.parent:remove() end "
                      "function game.start() scene.name, scene.on_tap = 'scene', 'tell' "
                      "  scene:add { on_tap = 'tell' }:add { name = 'coin', on_tap = 'take' } end");
    tap(&table, table.ann, named(&table, "coin"));
    tap(&table, table.bob, named(&table, "coin"));
    assert_tick_prints(&table, "scene\tAnn\tcoin\t1.0\t2.0\n");
    playing_end(table.playing);
}

static void what_a_player_cannot_reach_is_not_tapped(void **state) {
    (void)state;
    const Table table = sit_down(
        TELL "function game.start() scene.on_tap = 'tell' "
             "  scene:add { hidden = true }:add { name = 'hidden' } "
             "  scene:add { on_tap = false }:add { name = 'ghost' } "
             "  scene:add { button = true, disabled = true }:add { name = 'icon' } end "
             "function game.join(player) "
             "  player.hud:add { name = 'own', on_tap = 'tell', data = { keep = true } } end");
    const char *const names[] = {"hidden", "ghost", "icon", "own"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        tap(&table, table.bob, named(&table, names[i]));
    }
    tap(&table, table.bob, 0);
    tap(&table, table.bob, UINT32_MAX);
    tap(&table, table.ann, named(&table, "own"));
    assert_tick_prints(&table, "own\tAnn\town\t3.0\t4.0\n");
    tap(&table, table.bob, SCENE_ROOT);
    match_leave(table.playing->match, table.bob);
    assert_tick_prints(&table, "");
    playing_end(table.playing);
}

static void one_player_cannot_fill_the_queue(void **state) {
    (void)state;
    const Table table = sit_down("");
    for (int i = 0; i < 16; i++) {
        tap(&table, table.ann, SCENE_ROOT);
    }
    assert_false(match_add_gesture(table.playing->match, table.ann, &(Gesture){0}));
    assert_false(match_add_gesture(table.playing->match, 99, &(Gesture){0}));
    tap(&table, table.bob, SCENE_ROOT);
    playing_advance(table.playing, 1);
    tap(&table, table.ann, SCENE_ROOT);
    playing_end(table.playing);
}

static const char FORM[] =
    SHOW "function game.sent(node, _, text) print('sent', text) node.value = '' end "
         "function game.start() "
         "  scene:add { name = 'n', slider = { min = 1, max = 8, step = 2, on_change = 'show', "
         "                                     knob = 'coin2' } } "
         "  scene:add { name = 't', text_field = { max_length = 4, on_change = 'show', "
         "                                         on_submit = 'sent' } } end";

static void the_rules_get_only_values_that_a_widget_allows(void **state) {
    (void)state;
    const Table table = sit_down(FORM);
    const NodeId slider = named(&table, "n"), field = named(&table, "t");
    const struct {
        Gesture gesture;
        const char *printed;
    } cases[] = {
        {{GESTURE_SLIDE, slider, .number = 3.9}, "n\tAnn\t3\n"},
        {{GESTURE_SLIDE, slider, .number = 2.5}, ""},
        {{GESTURE_SLIDE, slider, .number = 1e300}, "n\tAnn\t7\n"},
        {{GESTURE_SLIDE, slider, .number = -5}, "n\tAnn\t1\n"},
        {{GESTURE_SLIDE, field, .number = 3}, ""},
        {{GESTURE_SUBMIT, slider, .text = "5"}, ""},
        {{GESTURE_EDIT, SCENE_ROOT, .text = "5"}, ""},
        {{GESTURE_EDIT, field, .text = "é\x1b\n日本語"}, "t\tAnn\té 日本\n"},
        {{GESTURE_SUBMIT, field, .text = "hi"}, "t\tAnn\thi\nsent\thi\n"},
        {{GESTURE_SUBMIT, field, .text = ""}, "sent\t\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        make(&table, table.ann, cases[i].gesture);
        assert_tick_prints(&table, cases[i].printed);
    }
    playing_end(table.playing);
}

static void widgets_and_waiting_gestures_are_saved(void **state) {
    (void)state;
    const Table table = sit_down(FORM);
    const uint64_t idle = playing_hash(table.playing);
    tap(&table, table.bob, SCENE_ROOT);
    make(&table, table.ann, (Gesture){GESTURE_SLIDE, named(&table, "n"), .number = 5});
    make(&table, table.bob, (Gesture){GESTURE_SUBMIT, named(&table, "t"), .text = "yo"});
    assert_int_not_equal(playing_hash(table.playing), idle);

    Error error;
    Writer save = writer_growing(MATCH_ENCODING_BYTES_MAX);
    assert_ok(match_encode(table.playing->match, &save, &error), &error);
    const MatchOptions options = match_default_options();
    Match *twin = NULL;
    assert_ok(match_restore(table.playing->game, &options, save.bytes, save.size, &twin, &error),
              &error);
    assert_tick_prints(&table, "n\tAnn\t5\nt\tBob\tyo\nsent\tyo\n");
    uint64_t hash = 0;
    assert_ok(match_tick(twin, &error), &error);
    assert_ok(match_hash(twin, &hash, &error), &error);
    assert_int_equal(hash, playing_hash(table.playing));
    match_destroy(twin);

    Playing *changed = checking_start(SHOW);
    assert_int_not_equal(
        match_restore(changed->game, &options, save.bytes, save.size, &twin, &error), STATUS_OK);
    assert_non_null(strstr(error.message, "sent"));
    playing_end(changed);
    free(save.bytes);
    playing_end(table.playing);
}

static void a_bot_works_everything_within_its_own_tick(void **state) {
    (void)state;
    checking_play(
        "function game.start() "
        "  state.pet = scene:add { x = 10, y = 20 }:add { x = 1, y = 2, on_tap = 'pat' } "
        "  state.n = scene:add { slider = { step = 0.1 } } "
        "  state.t = scene:add { text_field = { on_submit = 'sent' } } end "
        "function game.pat(_, _, _, x, y) state.at = (state.at or '') .. x .. ',' .. y .. ' ' end "
        "function game.sent(_, _, text) state.sent = text end "
        "function game.bot(bot) bot:tap(state.pet) bot:tap(state.pet, 5, 6) "
        "  bot:change(state.n, 0.31) bot:submit(state.t, 'hello') "
        "  fails('not a slider', bot.change, bot, state.pet, 1) "
        "  fails('not a text_field', bot.submit, bot, state.n, 1) "
        "  fails('16 taps', function() for _ = 1, 13 do bot:tap(scene) end end) end "
        "function game.update() is(state.at, '11.0,22.0 5.0,6.0 ') is(state.n.value, 0.3) "
        "  is(state.sent, 'hello') print('done') end");
}

static void fields_read_back_and_mistakes_are_named(void **state) {
    (void)state;
    checking_play(
        SHOW "local function add(fields) return scene:add(fields) end "
             "function game.update() "
             "  local b = add { button = 'Go', height = 30, on_tap = 'show' } "
             "  is(b.text, 'Go') is(b.button.label, 'Go') is(b.width, 200) is(b.height, 30) "
             "  is(b.on_tap, 'show') is(b.slider, nil) is(b.value, nil) is(b.disabled, false) "
             "  b.on_tap = false is(b.on_tap, false) b.on_tap = nil is(b.on_tap, nil) "
             "  local s = add { slider = { max = 9, step = 1, knob = 'ship', color = '#102030' }, "
             "                  value = 7, disabled = true } "
             "  is(s:clone().value, 7) is(s.slider.knob, 'ship') is(s.slider.color, '#102030') "
             "  s.slider = s.slider s.slider = { max = 5 } is(s.value, 5) is(s.disabled, true) "
             "  s.slider = nil is(s.value, nil) "
             "  local t = add { text_field = { max_length = 200, placeholder = ('x'):rep(100), "
             "    on_change = 'show', on_submit = 'show', value = ('\\u{1F600}'):rep(300) } } "
             "  is(#t.value, 800) is(t.text_field.on_change, 'show') "
             "  fails('put min below max', add, { slider = { min = 2 } }) "
             "  fails('step is -1', add, { slider = { step = -1 } }) "
             "  fails('on_change', add, { slider = { on_chnage = 'show' } }) "
             "  fails('no handler', add, { text_field = { on_submit = 'nobody' } }) "
             "  fails('max_length', add, { text_field = { max_length = 201 } }) "
             "  fails('100 bytes', add, { text_field = { placeholder = ('x'):rep(101) } }) "
             "  fails('already a button', add, { button = true, slider = {} }) "
             "  fails('has a `value`', add, { value = 1 }) "
             "  fails('can be `disabled`', add, { disabled = true }) "
             "  fails('handlers are named', add, { on_tap = print }) "
             "  fails('cannot be a button', function() scene.hud.button = true end) "
             "  print('done') end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tap_bubbles_until_a_handler_keeps_it),
        cmocka_unit_test(a_handler_may_remove_what_was_tapped),
        cmocka_unit_test(what_a_player_cannot_reach_is_not_tapped),
        cmocka_unit_test(one_player_cannot_fill_the_queue),
        cmocka_unit_test(the_rules_get_only_values_that_a_widget_allows),
        cmocka_unit_test(widgets_and_waiting_gestures_are_saved),
        cmocka_unit_test(a_bot_works_everything_within_its_own_tick),
        cmocka_unit_test(fields_read_back_and_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
