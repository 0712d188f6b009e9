// What is solid, and where.
#include <stdio.h>
#include <string.h>

#include "tests/shared/solids/level.h"

#define SQUARE_MAP "orientation='orthogonal' width='10' height='10'"
#define SAYS(name, value) "<properties><property name='" name "' value='" value "'/></properties>"
#define ONE_TILE(attributes, inside, gid)                                                         \
    "<layer name='walls' width='1' height='1' " attributes ">" inside "<data encoding='csv'>" gid \
    "</data></layer>"

// The shape is where B is in AB/CD.
static void a_shape_turns_with_its_flipped_tile(void **state) {
    (void)state;
    static const struct {
        uint32_t flags;
        int quarter; // In reading order.
    } cases[] = {{0, 1},          {0x20000000, 2}, {0xA0000000, 3}, {0x60000000, 0},
                 {0x80000000, 0}, {0x40000000, 3}, {0xC0000000, 2}, {0xE0000000, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char layer[200];
        (void)snprintf(layer, sizeof layer, ONE_TILE("", "", "%u"), cases[i].flags | CORNER);
        Level level = level_from_xml("orientation='orthogonal' width='1' height='1'", layer);
        Play *play = play_create(&level);
        for (int quarter = 0; quarter < 4; quarter++) {
            const bool solid = play_at(play, quarter % 2 ? 12 : 4, quarter / 2 ? 4 : 12);
            assert_int_equal(solid, quarter == cases[i].quarter);
        }
        play_destroy(play);
        level_destroy(&level);
    }
}

static void a_chunk_above_an_infinite_maps_origin_is_solid(void **state) {
    (void)state;
    Level level =
        level_from_xml("orientation='orthogonal' width='2' height='2' infinite='1'",
                       "<layer name='walls' width='2' height='2'><data encoding='csv'>"
                       "<chunk x='0' y='-16' width='1' height='1'>1</chunk>"
                       "<chunk x='30000' y='30000' width='1' height='1'>1</chunk></data></layer>");
    Play *play = play_create(&level);
    assert_near(play_ray(play, (Vec2){8, 1000}, (Vec2){8, 0}).point.y, 256, 0);
    assert_near(play_ray(play, (Vec2){8, 0}, (Vec2){8, 1000}).point.y, 240, 0);
    play_set_tile(play, -500, 20, BLOCK);
    assert_near(play_ray(play, (Vec2){0, -328}, (Vec2){-1e5f, -328}).point.x, -7984, 0.01);

    const QueryArea void_between = query_box((Vec2){100, -4e5f}, (Vec2){4e5f, 0});
    QueryResult result;
    assert_ok(
        query_area(body_world(play->scene), &void_between, (QueryFilter){0}, &result, &play->error),
        &play->error);
    assert_true(result.count == 0 && result.work < 2000);
    play_destroy(play);
    level_destroy(&level);
}

static void a_layer_says_whether_its_tiles_are_solid(void **state) {
    (void)state;
    static const struct {
        const char *layers;
        bool solid;
    } cases[] = {
        {ONE_TILE("", "", "6"), false},
        {ONE_TILE("", SAYS("solid", "true"), "6"), true},
        {ONE_TILE("visible='0'", "", "1"), true},
        {ONE_TILE("", SAYS("solid", "false"), "1"), false},
        {"<group>" SAYS("solid", "0") ONE_TILE("", SAYS("solid", "true"), "1") "</group>", false},
        {"<group offsetx='9'>" ONE_TILE("", "", "1") "</group>", false},
        {"<group offsetx='20'>" ONE_TILE("offsetx='-14'", "", "1") "</group>", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Level level =
            level_from_xml("orientation='orthogonal' width='1' height='1'", cases[i].layers);
        Play *play = play_create(&level);
        assert_int_equal(play_at(play, 8, 8) != 0, cases[i].solid);
        play_destroy(play);
        level_destroy(&level);
    }
}

static void objects_of_every_kind_are_solid_unless_they_have_a_class(void **state) {
    (void)state;
    Level level = level_from_xml(
        SQUARE_MAP,
        "<objectgroup name='things'>" SAYS(
            "friction",
            "0.5") "<object id='1' x='10' y='10' width='20' height='4' rotation='90'/>"
                   "<object id='2' x='40' y='10' width='20' height='10'><ellipse/></object>"
                   "<object id='3' x='70' y='10'><polygon points='0,0 20,0 20,20 10,5 "
                   "0,20'/></object>"
                   "<object id='4' x='100' y='10'><polyline points='0,0 20,0'/></object>"
                   "<object id='5' x='10' y='50' width='20' height='20' class='spawn'/>"
                   "<object id='6' x='40' y='50' width='20' height='20' class='door' "
                   "name='gate'>" SAYS(
                       "solid",
                       "true") "</object>"
                               "<object id='7' gid='2147483655' x='70' y='82' width='32' "
                               "height='32'/>"
                               "<object id='8' gid='6' x='110' y='70' width='16' height='16'/>"
                               "<object id='9' x='10' y='100' width='40' "
                               "height='20'><text>Hello</text></object>"
                               "<object id='10' x='60' y='100' width='40' "
                               "height='10'><capsule/></object>"
                               "</objectgroup>");
    Play *play = play_create(&level);
    assert_string_equal(level.warnings, "");
    const NodeId things = play_at(play, 8, 160 - 28);
    assert_string_equal(node_name(play->scene, things), "things");
    assert_near(world_body_settings(body_world(play->scene), body_of(play->scene, things)).friction,
                0.5, 0);
    assert_false(play_at(play, 20, 160 - 12));
    assert_true(play_at(play, 58, 160 - 15) && !play_at(play, 58, 160 - 11));
    assert_true(play_at(play, 88, 160 - 20) && !play_at(play, 80, 160 - 20));
    assert_near(play_ray(play, (Vec2){110, 200}, (Vec2){110, 0}).point.y, 150, 0);
    assert_false(play_at(play, 20, 160 - 60));
    assert_true(play_at(play, 72, 160 - 64) && !play_at(play, 100, 160 - 52));
    assert_false(play_at(play, 118, 160 - 62) || play_at(play, 20, 160 - 110));
    assert_true(play_at(play, 66, 160 - 100.5f) && !play_at(play, 60.5f, 160 - 100.5f));

    const NodeId gate = play_at(play, 50, 160 - 60);
    assert_string_equal(node_name(play->scene, gate), "gate");
    node_remove(play->scene, gate);
    assert_true(!play_at(play, 50, 160 - 60) && play_at(play, 8, 160 - 28));
    play_destroy(play);
    level_destroy(&level);
}

// Each cell of a solid layer is filled to its own outline, so a point is solid just if its cell is.
static void cells_of_every_orientation_are_solid_to_their_outlines(void **state) {
    (void)state;
    static const char *const maps[] = {
        "orientation='isometric'", "orientation='staggered' staggeraxis='y' staggerindex='odd'",
        "orientation='staggered' staggeraxis='x' staggerindex='even'",
        "orientation='hexagonal' staggeraxis='x' staggerindex='odd' hexsidelength='8'",
        "orientation='hexagonal' staggeraxis='y' staggerindex='even' hexsidelength='6'"};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        char attributes[200];
        (void)snprintf(attributes, sizeof attributes, "%s width='3' height='3'", maps[i]);
        Level level = level_from_xml(
            attributes,
            "<layer width='3' height='3'>" SAYS(
                "solid", "true") "<data encoding='csv'>6,0,6,6,6,0,0,6,0</data></layer>");
        const Placement placement = placement_of(level.map);
        Play *play = play_create(&level);
        for (int point = 0; point < 900; point++) {
            const int row = point / 30;
            const Vec2 pixel = {(float)(point % 30) * 2 - 3.13f, (float)row * 2 - 3.41f};
            const MapCell cell = placement_cell_at(&placement, pixel);
            const Vec2 scene = transform_point(placement.to_scene, pixel);
            assert_int_equal(play_at(play, scene.x, scene.y) != 0,
                             map_gid_at(level.map->layers, cell.x, cell.y) != 0);
        }
        play_destroy(play);
        level_destroy(&level);
    }
}

static void what_cannot_be_used_is_named(void **state) {
    (void)state;
    Level level = level_from_xml(
        SQUARE_MAP,
        "<objectgroup id='3' name='things'>" SAYS(
            "friction",
            "lots") "<object id='7' name='bow' x='0' y='0'>" SAYS("category",
                                                                  "ground, lava") "<polygon "
                                                                                  "points='0,0 "
                                                                                  "20,20 20,0 "
                                                                                  "0,20'/></"
                                                                                  "object></"
                                                                                  "objectgroup>");
    assert_contains(level.warnings, "level.tmx: layer 3 ('things'): the property 'friction'");
    assert_contains(level.warnings, "object 7 ('bow'): only a shape's outline is solid");
    const SceneOptions options = scene_default_options();
    Scene *scene = NULL;
    Error error;
    assert_ok(scene_create(&options, &scene, &error), &error);
    const char *const categories[] = {"ground"};
    assert_int_equal(map_bodies_add(scene, SCENE_ROOT, level.solids, categories, 1, &error),
                     STATUS_INVALID);
    assert_contains(error.message, "'bow' has the category 'lava'");
    scene_destroy(scene);
    level_destroy(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_turns_with_its_flipped_tile),
        cmocka_unit_test(a_chunk_above_an_infinite_maps_origin_is_solid),
        cmocka_unit_test(a_layer_says_whether_its_tiles_are_solid),
        cmocka_unit_test(objects_of_every_kind_are_solid_unless_they_have_a_class),
        cmocka_unit_test(cells_of_every_orientation_are_solid_to_their_outlines),
        cmocka_unit_test(what_cannot_be_used_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
