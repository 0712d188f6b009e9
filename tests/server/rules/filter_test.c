#include "server/sim/node.h"
#include "shared/node/filter.h"
#include "shared/node/transition.h"
#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void a_filter_reads_back_and_is_cloned(void **state) {
    (void)state;
    checking_play(
        "function game.start()\n"
        "  local node = scene:add { filter = { 'grey', { kind = 'blur', radius = 2 } } }\n"
        "  is(node:clone().filter[2].radius, 2)\n"
        "  node.filter = 'sepia'; is(node.filter, 'sepia'); is(node:clone().filter, 'sepia')\n"
        "  node.filter = nil; is(node.filter, nil)\n"
        "  print('done')\n"
        "end\n");
}

static void mistakes_say_what_to_do(void **state) {
    (void)state;
    checking_play("local function filter(value) scene.filter = value end\n"
                  "local function go(value) match:present({ transition = value }, 'start') end\n"
                  "function game.start()\n"
                  "  fails('did you mean \"grey\"', filter, 'gray')\n"
                  "  fails('as the kind', filter, { blur = 4 })\n"
                  "  fails('entry 2: radius: give a number from 0 to 256', filter,\n"
                  "    { 'grey', { kind = 'blur', radius = 257 } })\n"
                  "  fails('\"grey\" takes no radius', filter, { kind = 'grey', radius = 1 })\n"
                  "  fails('at most 8', filter, { 1, 2, 3, 4, 5, 6, 7, 8, 9 })\n"
                  "  fails('did you mean \"cross_fade\"', go, 'crossfade')\n"
                  "  fails('duration: give seconds above 0', go, { kind = 'fade', duration = 0 })\n"
                  "  fails('only a push or a reveal', go, { kind = 'fade', direction = 'up' })\n"
                  "  is(scene.filter, nil)\n"
                  "  print('done')\n"
                  "end\n");
}

static void the_root_declares_a_transition_beside_its_filter(void **state) {
    (void)state;
    Playing *playing = checking_start(
        "function game.update()\n"
        "  if match.tick == 3 then\n"
        "    match:present({ transition = { kind = 'push', direction = 'up', duration = 2,\n"
        "      ease = 'out', color = '#102030' } }, 'second')\n"
        "  end\n"
        "  if match.tick == 5 then scene.filter = nil end\n"
        "  if match.tick == 6 then match:present('third') end\n"
        "end\n"
        "function game.second() scene.filter = 'grey' end\n"
        "function game.third() end\n");
    Blob *const *declared =
        &node_appearance(match_scene(playing->match), SCENE_ROOT)->declared[DECLARED_FILTER];
    Unpacker unpacker = {0};
    Transition transition;
    Filter filter;
    playing_advance(playing, 4);
    assert_true(filter_decode(*declared, &unpacker, &filter));
    assert_int_equal(filter.count, 1);
    assert_int_equal(filter.steps[0].kind, FILTER_GREY);

    playing_advance(playing, 1);
    assert_false(filter_is_present(*declared));
    assert_true(transition_decode(*declared, &unpacker, &transition));
    const Transition expected = {TRANSITION_PUSH, 3, 2, EASING_OUT, SLIDE_UP, 0x102030};
    assert_memory_equal(&transition, &expected, sizeof expected);

    playing_advance(playing, 1);
    assert_null(*declared);
    reader_free_unpacker(&unpacker);
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_filter_reads_back_and_is_cloned),
        cmocka_unit_test(mistakes_say_what_to_do),
        cmocka_unit_test(the_root_declares_a_transition_beside_its_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
