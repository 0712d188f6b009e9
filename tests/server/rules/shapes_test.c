#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void shape_gives_its_node_a_frame_that_a_clone_keeps(void **state) {
    (void)state;
    checking_play(
        "function game.join()\n"
        "  local node = scene:add { x = 100, shape = { polygon = { 10, 0, 50, 0, 10, 20 } } }\n"
        "  local x, y, w, h = node:frame()\n"
        "  near(x, 110, 1e-3); near(y, 0, 1e-3); near(w, 40, 1e-3); near(h, 20, 1e-3)\n"
        "  node.shape = { circle = 5, fill = '#102030' }\n"
        "  is(node:frame(), 95); is(node:contains(104, 0), true)\n"
        "  node.width, node.flip_x = 30, true\n"
        "  local copy = node:clone()\n"
        "  is(copy.shape.fill, '#102030'); is(copy.width, 30)\n"
        "  is(copy.flip_x, true); is(copy.flip_y, false)\n"
        "  node.shape = { line = { 0, 0, 10, 0 }, stroke_width = 4 }; is(node.height, 4)\n"
        "  node.shape = nil; is(node.shape, nil); is(node.width, 0)\n"
        "  print('done')\n"
        "end\n");
}

static void mistakes_in_shapes_and_text_say_what_to_do(void **state) {
    (void)state;
    checking_play("function game.join()\n"
                  "  local function bad(text, fields) fails(text, scene.add, scene, fields) end\n"
                  "  bad('did you mean \"circle\"', { shape = { cirle = 3 } })\n"
                  "  bad('give one of circle', { shape = { circle = 3, rect = { 1, 2 } } })\n"
                  "  bad('give one of circle', { shape = {} })\n"
                  "  bad('out of range', { shape = { circle = -3 } })\n"
                  "  bad('3 to 256 points', { shape = { polygon = { 1, 2, 3, 4 } } })\n"
                  "  bad('has no fill', { shape = { line = { 1, 2, 3, 4 }, fill = true } })\n"
                  "  bad('there is no font', { text = 'a', font = 'serif' })\n"
                  "  bad('outline is 99', { text = 'a', outline = 99 })\n"
                  "  local label = scene:add { text = 'a', vertical_align = 'top', outline_color = "
                  "'#123456' }\n"
                  "  is(label.vertical_align, 'top'); is(label.outline_color, '#123456')\n"
                  "  is(label.line_spacing, 1); is(label.font, nil)\n"
                  "  print('done')\n"
                  "end\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shape_gives_its_node_a_frame_that_a_clone_keeps),
        cmocka_unit_test(mistakes_in_shapes_and_text_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
