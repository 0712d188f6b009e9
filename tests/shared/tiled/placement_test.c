#include "shared/tiled/placement.h"

#include "shared/base/random.h"
#include "tests/support/testing.h"

#define assert_point(point, wanted_x, wanted_y) \
    do {                                        \
        const Vec2 found = (point);             \
        assert_near(found.x, wanted_x, 1e-3);   \
        assert_near(found.y, wanted_y, 1e-3);   \
    } while (0)

static const Map *const GRIDS[] = {
    &(const Map){.orientation = MAP_ORTHOGONAL},
    &(const Map){.orientation = MAP_ISOMETRIC},
    &(const Map){.orientation = MAP_STAGGERED},
    &(const Map){.orientation = MAP_STAGGERED, .staggers_x = true, .staggers_even = true},
    &(const Map){.orientation = MAP_HEXAGONAL, .hex_side = 8, .staggers_even = true},
    &(const Map){.orientation = MAP_HEXAGONAL, .hex_side = 12, .staggers_x = true},
};

static Map sized(Map map) {
    map.width = 5;
    map.height = 4;
    map.tile_width = 32;
    map.tile_height = 16;
    return map;
}

static void a_finite_map_has_tileds_size_and_stands_on_the_origin(void **state) {
    (void)state;
    static const Vec2 sizes[] = {{160, 64}, {144, 72}, {176, 40}, {96, 72}, {176, 52}, {120, 72}};
    for (size_t i = 0; i < COUNT_OF(GRIDS); i++) {
        const Map map = sized(*GRIDS[i]);
        const Placement placement = placement_of(&map);
        assert_point(placement.bounds.low, 0, 0);
        assert_point(placement.bounds.high, sizes[i].x, sizes[i].y);
        assert_point(transform_point(placement.to_scene, (Vec2){0, sizes[i].y}), 0, 0);
    }
}

static void an_infinite_map_stays_put_as_it_grows(void **state) {
    (void)state;
    Map map = sized((Map){.infinite = true, .bounds = {-1, -16, 3, 40}});
    const Placement placement = placement_of(&map);
    assert_point(placement.bounds.low, -512, -256);
    assert_point(placement.bounds.high, 512, 768);
    assert_point(transform_point(placement.to_scene, (Vec2){5, -256}), 5, 256);
}

static void a_point_within_a_cells_outline_is_in_that_cell(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(GRIDS); i++) {
        const Map map = sized(*GRIDS[i]);
        const Placement placement = placement_of(&map);
        Vec2 outline[6];
        const uint32_t count = placement_cell_outline(&placement, outline);
        assert_int_equal(count, map.orientation == MAP_HEXAGONAL ? 6 : 4);
        for (int32_t at = 0; at < 49; at++) {
            const MapCell cell = {at % 7 - 3, at / 7 - 3};
            const Vec2 center = placement_cell_center(&placement, cell);
            for (uint32_t corner = 0; corner < count; corner++) {
                const Vec2 arm = vec2_add_scaled(outline[corner], placement.cell_size, -0.5f);
                const MapCell found =
                    placement_cell_at(&placement, vec2_add_scaled(center, arm, 0.97f));
                assert_true(found.x == cell.x && found.y == cell.y);
            }
        }
    }
}

static void check_walk(const Placement *placement, MapRect view) {
    bool seen[15][13] = {0};
    Vec2 last = {-INFINITY, -INFINITY};
    PlacementWalk walk = placement_walk(placement, view, (MapBounds){-7, -5, 5, 9});
    for (MapCell cell; placement_next(&walk, &cell);) {
        assert_that(cell.x >= -7 && cell.x <= 5 && cell.y >= -5 && cell.y <= 9);
        const Vec2 corner = placement_cell_corner(placement, cell);
        assert_true(corner.y > last.y || (corner.y == last.y && corner.x > last.x));
        assert_true(corner.x > view.low.x - 64 && corner.x < view.high.x + 32);
        assert_true(corner.y > view.low.y - 32 && corner.y < view.high.y + 16);
        seen[cell.y + 5][cell.x + 7] = true;
        last = corner;
    }
    for (int32_t at = 0; at < 15 * 13; at++) {
        const Vec2 corner = placement_cell_corner(placement, (MapCell){at % 13 - 7, at / 13 - 5});
        assert_true(seen[at / 13][at % 13] || corner.x > view.high.x || corner.y > view.high.y ||
                    corner.x + 32 <= view.low.x || corner.y + 16 <= view.low.y);
    }
}

static void a_walk_meets_each_cell_in_view_from_the_back_to_the_front(void **state) {
    (void)state;
    Random random = {3};
    for (size_t i = 0; i < 200 * COUNT_OF(GRIDS); i++) {
        const Map map = sized(*GRIDS[i % COUNT_OF(GRIDS)]);
        const Placement placement = placement_of(&map);
        const Vec2 low = {random_between(&random, -300, 300), random_between(&random, -200, 200)};
        const Vec2 size = {random_between(&random, 0, 200), random_between(&random, 0, 200)};
        check_walk(&placement, (MapRect){low, vec2_add(low, size)});
    }
}

static void an_orthogonal_walk_follows_the_render_order(void **state) {
    (void)state;
    static const int orders[][4] = {{0, 1, 2, 3}, {2, 3, 0, 1}, {1, 0, 3, 2}, {3, 2, 1, 0}};
    for (MapRenderOrder order = MAP_RIGHT_DOWN; order <= MAP_LEFT_UP; order++) {
        const Map map = sized((Map){.render_order = order});
        const Placement placement = placement_of(&map);
        const MapRect all = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
        PlacementWalk walk = placement_walk(&placement, all, (MapBounds){0, 0, 1, 1});
        MapCell cell;
        for (int i = 0; i < 4; i++) {
            assert_that(placement_next(&walk, &cell));
            assert_int_equal(2 * cell.y + cell.x, orders[order][i]);
        }
        assert_false(placement_next(&walk, &cell));
    }
}

static void an_oversized_tile_stands_on_its_cell_and_shows_from_outside_the_view(void **state) {
    (void)state;
    const MapTileset tileset = {0};
    const MapTile tile = {.gid = 1, .width = 70, .height = 50};
    const Map map = {.width = 9,
                     .height = 9,
                     .tile_width = 35,
                     .tile_height = 35,
                     .tilesets = &tileset,
                     .tileset_count = 1,
                     .tiles = &tile,
                     .tile_count = 1};
    const Placement placement = placement_of(&map);
    assert_point(placement_tile(&placement, &tile, 0).origin, 0, -15);
    const Transform turned = placement_tile(&placement, &tile, MAP_GID_FLIP_DIAGONAL);
    assert_point(transform_point(turned, (Vec2){70, 0}), 0, 35);
    PlacementWalk walk =
        placement_walk_visible(&placement, (MapRect){{40, 0}, {90, 9}}, (MapBounds){0, 0, 8, 8});
    MapCell cell;
    assert_that(placement_next(&walk, &cell));
    assert_true(cell.x == 0 && cell.y == 0);
}

static void a_hexagon_turns_in_sixths(void **state) {
    (void)state;
    const MapTileset tileset = {.offset = {1, 2}};
    const MapTile tile = {.width = 32, .height = 16};
    Map map = sized(*GRIDS[4]);
    map.tilesets = &tileset;
    const Placement placement = placement_of(&map);
    const Transform sixth = placement_tile(&placement, &tile, MAP_GID_FLIP_DIAGONAL);
    assert_point(sixth.x_axis, 0.5, 0.866);
    assert_point(transform_point(sixth, (Vec2){16, 8}), 17, 10);
    assert_point(placement_tile(&placement, &tile, MAP_GID_TURN_120).x_axis, -0.5, 0.866);
}

static void objects_turn_about_their_origins(void **state) {
    (void)state;
    const MapLayer layer = {.offset = {100, 200}};
    MapObject object = {.x = 16, .y = 32, .width = 16, .height = 8, .rotation = 90};
    const Map flat = sized(*GRIDS[0]);
    const Map isometric = sized(*GRIDS[1]);
    const Placement square = placement_of(&flat);
    const Placement diamond = placement_of(&isometric);
    assert_point(placement_object_center(&square, &layer, &object), 112, 240);
    assert_point(placement_object_center(&diamond, &layer, &object), 148 - 6, 224 + 4);
    assert_near(placement_object_rotation(&object), -ELEMENTARY_PI / 2, 1e-6);
    object.kind = MAP_OBJECT_TILE;
    assert_point(placement_object_center(&square, &layer, &object), 120, 240);
    assert_point(placement_object_center(&diamond, &layer, &object), 152, 224);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finite_map_has_tileds_size_and_stands_on_the_origin),
        cmocka_unit_test(an_infinite_map_stays_put_as_it_grows),
        cmocka_unit_test(a_point_within_a_cells_outline_is_in_that_cell),
        cmocka_unit_test(a_walk_meets_each_cell_in_view_from_the_back_to_the_front),
        cmocka_unit_test(an_orthogonal_walk_follows_the_render_order),
        cmocka_unit_test(an_oversized_tile_stands_on_its_cell_and_shows_from_outside_the_view),
        cmocka_unit_test(a_hexagon_turns_in_sixths),
        cmocka_unit_test(objects_turn_about_their_origins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
