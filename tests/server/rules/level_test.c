// Maps as the rules see them. tests/server/match/maps holds the files.
#include <stdio.h>

#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void check_with_cave(const char *statements) {
    char rules[8192];
    snprintf(rules, sizeof rules,
             "function game.start() local map = scene:load_map('cave') "
             "local ground = map:layer('Ground') %s print('done') end",
             statements);
    checking_play(rules);
}

static void a_map_is_a_node_with_a_child_for_each_layer(void **state) {
    (void)state;
    check_with_cave(
        "is(map.parent, scene) is(map.name, 'cave') is(map.width, 128) is(map.height, 64)\n"
        "local x, y, width, height = map:frame() is(x, 0) is(y, 0) is(width, 128) is(height, 64)\n"
        "scene.camera.bounds = { map:frame() } is(scene.camera.bounds[3], 128)\n"
        "local layers = map:children()\n"
        "is(layers[1], ground) is(layers[2].name, 'Things') is(layers[3].name, 'Above')\n"
        "is(map:find('Ground'), ground)\n"
        "local roof = map:layer('Roof') is(roof.parent, layers[3])\n"
        "is(roof.hidden, true) is(roof.alpha, 0.5) is(layers[3].alpha, 0.5)\n"
        "is(map.class, 'dungeon') is(ground.class, 'terrain') is(ground.properties.step, "
        "'crunch')\n"
        "local own = map.properties\n"
        "is(math.type(own.depth), 'integer') is(own.depth, 3) is(own.wind, 1.5) is(own.lit, "
        "false)\n"
        "is(own.fog, '#102030') is(own.title, 'Café') is(own.missing, nil)\n"
        "is(map.grid.columns, 8) is(map.grid.rows, 4) is(map.grid.orientation, 'orthogonal')\n"
        "is(scene:load_map('CAVE').name, 'cave')");
}

static void objects_come_in_file_order_with_their_centres_in_the_scene(void **state) {
    (void)state;
    check_with_cave(
        "local all = map:objects() is(#all, 4) is(#map:objects('none'), 0)\n"
        "for i, id in ipairs { 5, 2, 3, 4 } do is(all[i].id, id) end\n"
        "local start, turned = table.unpack(map:objects('spawn'))\n"
        "is(start.name, 'start') is(start.class, 'spawn') is(start.properties.team, 2)\n"
        "is(start.x, 26) is(start.y, 51) is(start.width, 20) is(start.height, 10)\n"
        "is(start.rotation, 0) is(start.shape, 'rectangle') is(start.layer, map:layer('Things'))\n"
        "near(turned.x, 95) near(turned.y, 44) near(turned.rotation, -math.pi / 2)\n"
        "local gem = map:objects('gem')[1] is(gem.x, 80) is(gem.y, 32) is(gem.tile.id, 1)\n"
        "local path = map:layer('Above'):objects()[1] is(path.shape, 'polyline')\n"
        "is(table.concat(path.points, ' '), '14.0 52.0 34.0 52.0 34.0 42.0')\n"
        "is(path.x, 24) is(path.y, 47) is(path.width, 20) is(path.height, 10)\n"
        "map.x, map.rotation = 1000, math.pi / 2\n"
        "start = map:objects('spawn')[1]\n"
        "near(start.x, 949) near(start.y, 26) near(start.rotation, math.pi / 2)\n"
        "map:remove_object(gem) map:remove_object(gem.id)\n"
        "is(#map:objects('gem'), 0) is(#map:objects(), 3) is(#gem.layer:children(), 0)");
}

static void tiles_are_read_and_set_by_cell_and_by_point(void **state) {
    (void)state;
    check_with_cave(
        "local wall = ground:tile(0, 3)\n"
        "is(wall.id, 0) is(wall.tileset, 'stone') is(wall.class, 'wall')\n"
        "is(wall.properties.hardness, 7) is(wall.flip_x, false)\n"
        "is(ground:tile(7, 0).flip_x, true) is(ground:tile(1, 1), nil) is(ground:tile(-1, 9), "
        "nil)\n"
        "is(ground:tile_at(8, 56).class, 'moss') is(ground:tile_at(-1e8, 1e8), nil)\n"
        "ground:set_tile(1, 1, 'gem') is(ground:tile(1, 1).tileset, 'gems')\n"
        "ground:set_tile(1, 1, 5) is(ground:tile(1, 1).id, 5)\n"
        "ground:set_tile(2, 1, ground:tile(7, 0)) is(ground:tile(2, 1).flip_x, true)\n"
        "ground:set_tile_at(56, 40, { tileset = 'gems', id = 0, flip_diagonal = true })\n"
        "is(ground:tile(3, 1).flip_diagonal, true) is(ground:tile(3, 1).tileset, 'gems')\n"
        "ground:set_tile(0, 0, nil) is(ground:tile(0, 0), nil) is(#ground:children(), 0)\n"
        "local roof = map:layer('Roof')\n"
        "local x, y = roof:cell_center(1, 1) is(x, 28) is(y, 38) is(roof:tile_at(x, y).id, 2)\n"
        "is(roof:cell_at(18, 38), 0) is(map:cell_at(18, 38), 1)\n"
        "map.x = 100 is(ground:tile_at(108, 8).class, 'wall')\n"
        "local void = scene:load_map('void'):layer('Ground')\n"
        "is(void:tile(0, -16).id, 0) is(void:tile_at(8, 248).id, 0)\n"
        "void:set_tile(-32767, 32767, 3) is(void:tile(-32767, 32767).id, 3)\n"
        "fails('outside the map', void.set_tile, void, 32768, 0, 3)");
}

static void walls_follow_the_tiles_in_this_map_alone(void **state) {
    (void)state;
    check_with_cave("local other = scene:load_map('cave', { x = 1000 })\n"
                    "scene:load_map('cave', { x = 2000, solid = false })\n"
                    "scene.hud:load_map('cave'):layer('Ground'):set_tile(0, 0, 'wall')\n"
                    "is(#scene:at(8, 8), 1) is(#scene:at(1008, 8), 1) is(#scene:at(2008, 8), 0)\n"
                    "ground:set_tile(0, 3, nil) ground:set_tile(2, 0, 'wall')\n"
                    "is(#scene:at(8, 8), 0) is(#scene:at(40, 56), 1)\n"
                    "is(#scene:at(1008, 8), 1) is(#scene:at(1040, 56), 0)\n"
                    "other:remove() is(#scene:at(1008, 8), 0)");
}

static void removing_a_named_solid_object_opens_the_way(void **state) {
    (void)state;
    check_with_cave(
        "local void = scene:load_map('void') local door = void:objects()[1]\n"
        "is(door.x, 510) is(door.y, -510) is(scene:at(door.x, door.y)[1].name, 'door')\n"
        "void:remove_object(door) is(#scene:at(door.x, door.y), 0)\n"
        "local x, y, width, height = void:frame()\n"
        "is(x, 0) is(y, 0) is(width, 256) is(height, 256)");
}

static void a_clone_starts_with_the_changes_and_goes_its_own_way(void **state) {
    (void)state;
    check_with_cave("ground:set_tile(2, 0, 'wall') map:remove_object(2)\n"
                    "local copy = map:clone { x = 1000 } local floor = copy:layer('Ground')\n"
                    "is(floor:tile(2, 0).class, 'wall') is(#copy:objects(), 3)\n"
                    "is(#scene:at(1040, 56), 1)\n"
                    "floor:set_tile(2, 0, nil) is(ground:tile(2, 0).class, 'wall')\n"
                    "is(#scene:at(1040, 56), 0) is(#scene:at(40, 56), 1)\n"
                    "fails('clone the whole map', ground.clone, ground)");
}

static void presenting_a_scene_takes_a_map_away_unless_it_is_kept(void **state) {
    (void)state;
    checking_play(
        "function game.start()\n"
        "  state.gone, state.kept = scene:load_map('cave'), scene:load_map('cave')\n"
        "  state.gone:layer('Ground'):set_tile(1, 0, 'wall')\n"
        "  state.kept:layer('Ground'):set_tile(2, 0, 'wall')\n"
        "  match:present({ keep = { state.kept } }, 'next')\n"
        "end\n"
        "function game.next()\n"
        "  is(state.gone.alive, false) is(#scene:at(24, 56), 0) is(#scene:at(40, 56), 1)\n"
        "  is(state.kept:layer('Ground'):tile(2, 0).class, 'wall')\n"
        "  is(scene:load_map('cave'):layer('Ground'):tile(1, 0), nil) print('done')\n"
        "end");
}

static void mistakes_say_what_to_do(void **state) {
    (void)state;
    check_with_cave(
        "fails('did you mean \"cave\"', scene.load_map, scene, 'maps/cave.tmx')\n"
        "fails('save forest.tmx', scene.load_map, scene, 'forest')\n"
        "fails('solid', scene.load_map, scene, 'cave', { solids = false })\n"
        "is(#scene:children(), 1)\n"
        "fails(\"did you mean 'Ground'\", map.layer, map, 'ground')\n"
        "fails('map:layer(\"Ground\"):set_tile', map.set_tile, map, 0, 0, 1)\n"
        "fails('only a map and its layers', scene.objects, scene)\n"
        "fails('column from 0 to 7 and a row from 0 to 3', ground.set_tile, ground, 8, 0, 1)\n"
        "fails('the column', ground.tile, ground, 0.5, 0)\n"
        "fails('nil for none', ground.set_tile, ground, 0, 0)\n"
        "fails(\"did you mean 'wall'\", ground.set_tile, ground, 0, 0, 'wal')\n"
        "fails('has no tile 8', ground.set_tile, ground, 0, 0, 8)\n"
        "fails(\"'gems'\", ground.set_tile, ground, 0, 0, { id = 0, tileset = 'gem' })\n"
        "fails('hexagonal', ground.set_tile, ground, 0, 0, { id = 0, turn_120 = true })\n"
        "fails('there is no object 99', map.remove_object, map, 99)\n"
        "ground.parent = scene fails('moved out of its map', ground.set_tile, ground, 0, 0, 4)\n"
        "is(ground:tile(0, 0).class, 'moss')");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_is_a_node_with_a_child_for_each_layer),
        cmocka_unit_test(objects_come_in_file_order_with_their_centres_in_the_scene),
        cmocka_unit_test(tiles_are_read_and_set_by_cell_and_by_point),
        cmocka_unit_test(walls_follow_the_tiles_in_this_map_alone),
        cmocka_unit_test(removing_a_named_solid_object_opens_the_way),
        cmocka_unit_test(a_clone_starts_with_the_changes_and_goes_its_own_way),
        cmocka_unit_test(presenting_a_scene_takes_a_map_away_unless_it_is_kept),
        cmocka_unit_test(mistakes_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
