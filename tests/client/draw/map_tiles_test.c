#include "tests/client/draw/charting.h"

#define LAYER(width, height, cells) \
    "<layer width='" #width "' height='" #height "'><data encoding='csv'>" cells "</data></layer>"
#define BIG "<tileset firstgid='9' name='b'><tile id='0'><image source='big.png'/></tile></tileset>"

// The 20 x 20 pixels from (left, 0) are exactly these colours, in reading order.
static void check_quarters(const Rig *rig, int left, const uint32_t colors[4]) {
    for (int i = 0; i < 400; i++) {
        const int x = i % 20, y = i / 20;
        assert_pixel(rig, left + x, y, colors[(y < 10 ? 2 : 0) + x / 10]);
    }
}

static void flip_bits_turn_and_mirror_a_tile(void **state) {
    enum { A = RED, B = GREEN, C = BLUE, D = YELLOW };
    static const uint32_t expected[8][4] = {{A, B, C, D}, {A, C, B, D}, {C, D, A, B}, {B, D, A, C},
                                            {B, A, D, C}, {C, A, D, B}, {D, C, B, A}, {D, B, C, A}};
    Rig *rig = *state;
    rig_resize(rig, 200, 160);
    PictureNode *map = charting_show(
        rig, (Chart){8, 1, 20, NULL},
        CHARTING_QUARTERS LAYER(
            8, 1, "1,536870913,1073741825,1610612737,2147483649,2684354561,3221225473,3758096385"));
    NUMBER(map, SCALE_X) = NUMBER(map, SCALE_Y) = 0.5F;
    rig_draw(rig, 0);
    for (int i = 0; i < 8; i++) {
        check_quarters(rig, 20 * i, expected[i]);
    }
    assert_int_equal(stage_stats(rig->stage).draw_calls, 1);
}

static void a_chunk_above_an_infinite_maps_header_is_drawn(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){1, 1, 16, "infinite='1'"},
                  "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16'>"
                  "<image source='tight.png'/></tileset><layer width='1' height='1'>"
                  "<data encoding='csv'><chunk x='0' y='-16' width='2' height='1'>1,0</chunk>"
                  "</data></layer>");
    filming_look_at(filming_add_hud(rig), 50, 240, 1);
    rig_draw(rig, 0);
    assert_lit(rig, 0, 40, 16, 16); // Its top, at Tiled's y of -256, is 256 in the scene.
}

static void an_oversized_tile_reaches_in_from_a_cell_out_of_sight(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){4, 1, 35, NULL}, BIG LAYER(4, 1, "9,0,0,0"));
    PictureNode *hud = filming_add_hud(rig);
    filming_look_at(hud, 90, 40, 1);
    rig_draw(rig, 0);
    assert_lit(rig, 0, 0, 30, 70);
    filming_look_at(hud, 90, 100, 1);
    rig_draw(rig, 0);
    assert_lit(rig, 0, 0, 30, 10);
}

// A square map of one gid, with its flags varied if `is_flipped`.
static void show_field(Rig *rig, int cells, const char *tileset, bool is_flipped) {
    const size_t size = (size_t)cells * (size_t)cells * (is_flipped ? 11 : 2) + 512;
    char *body = malloc(size);
    assert_that(body);
    char *end = body + snprintf(body, size, "%s<layer width='%d' height='%d'><data encoding='csv'>",
                                tileset, cells, cells);
    for (uint32_t i = 0; i < (uint32_t)(cells * cells); i++) {
        if (is_flipped) {
            end += snprintf(end, 12, "%u,", i % 7 << 29 | 1);
        } else {
            *end++ = '1', *end++ = ',';
        }
    }
    snprintf(end - 1, 32, "</data></layer>");
    charting_show(rig, (Chart){cells, cells, 16, NULL}, body);
    free(body);
}

#define TIGHT                                                               \
    "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16'><image " \
    "source='tight.png'/></tileset>"
#define SPACED                                                                                     \
    "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16' margin='1' spacing='2'><image " \
    "source='sheet.png'/></tileset>"

static void no_zoom_or_pan_shows_a_neighbour_or_a_gap(void **state) {
    Rig *rig = *state;
    const float zooms[] = {1.94F, 0.37F, 1, 7.3F};
    for (int sheet = 0; sheet < 2; sheet++) {
        show_field(rig, 40, sheet ? SPACED : TIGHT, sheet);
        PictureNode *hud = filming_add_hud(rig);
        for (int i = 0; i < 80; i++) {
            const float pan = 0.1F * (float)(i % 20);
            filming_look_at(hud, 300 + pan, 310 - pan, zooms[i / 20]);
            rig_draw(rig, i);
            assert_int_equal(rig_count(rig, GREEN), RIG_WIDTH * RIG_HEIGHT);
        }
    }
}

static void a_large_map_costs_what_a_small_one_does(void **state) {
    Rig *rig = *state;
    StageStats stats[2];
    for (int i = 0; i < 2; i++) {
        show_field(rig, i ? 1000 : 100, TIGHT, false);
        filming_look_at(filming_add_hud(rig), 803, 805, 1);
        rig_draw(rig, 0);
        stats[i] = stage_stats(rig->stage);
        assert_int_equal(rig_count(rig, GREEN), RIG_WIDTH * RIG_HEIGHT);
    }
    scratch_write(&rig->folder, "level.tmx", ""); // Later tests need not load it.
    assert_in_range(stats[0].map_visits, 7 * 6, 9 * 8);
    assert_int_equal(stats[1].map_visits, stats[0].map_visits);
    assert_int_equal(stats[1].quads, stats[0].quads);
    assert_int_equal(stats[1].draw_calls, 1);
}

static void keys_rectangles_and_offsets_are_honoured(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){3, 1, 20, NULL},
                  "<tileset firstgid='1' name='k' tilewidth='20' tileheight='20'>"
                  "<image source='quarters.png' trans='00ff00'/></tileset>"
                  "<tileset firstgid='2' name='r'><tileoffset x='3' y='-5'/>"
                  "<tile id='0' x='10' y='0' width='10' height='10'><image source='quarters.png'/>"
                  "</tile></tileset>" LAYER(3, 1, "1,0,2"));
    rig_draw(rig, 0);
    check_quarters(rig, 0, (uint32_t[]){RED, BLACK, BLUE, YELLOW});
    assert_int_equal(rig_count(rig, GREEN), 100);
    assert_pixel(rig, 43, 5, GREEN);
    assert_pixel(rig, 52, 14, GREEN);
}

static void render_order_decides_which_tile_is_on_top(void **state) {
    Rig *rig = *state;
    const char *orders[] = {"renderorder='right-down'", "renderorder='right-up'",
                            "renderorder='left-down'", "renderorder='left-up'"};
    const uint32_t on_top[] = {RED, BLUE, GREEN, YELLOW};
    for (int i = 0; i < 4; i++) { // All four tiles cover the top right cell.
        charting_show(rig, (Chart){2, 2, 10, orders[i]}, CHARTING_QUARTERS LAYER(2, 2, "1,1,1,1"));
        rig_draw(rig, 0);
        assert_pixel(rig, 15, 15, on_top[i]);
    }
}

static void each_orientation_has_its_own_grid(void **state) {
    Rig *rig = *state;
    const struct {
        const char *more;
        SDL_Point corner; // Of the tile in cell (1, 1), in a map of 2 x 3.
    } cases[] = {
        {"orientation='isometric'", {20, 10}},
        {"orientation='staggered' staggeraxis='y' staggerindex='odd'", {30, 10}},
        {"orientation='staggered' staggeraxis='x' staggerindex='even'", {10, 30}},
        {"orientation='hexagonal' staggeraxis='y' staggerindex='even' hexsidelength='10'",
         {20, 15}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        charting_show(rig, (Chart){2, 3, 20, cases[i].more},
                      CHARTING_QUARTERS LAYER(2, 3, "0,0,0,1,0,0"));
        rig_draw(rig, 0);
        assert_lit(rig, cases[i].corner.x, cases[i].corner.y, 20, 20);
    }
}

static void animations_follow_the_pictures_clock(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){1, 1, 10, NULL},
                  "<tileset firstgid='1' name='c' tilewidth='10' tileheight='10'>"
                  "<image source='quarters.png'/><tile id='0'><animation>"
                  "<frame tileid='1' duration='100'/><frame tileid='2' duration='400'/>"
                  "</animation></tile></tileset>" LAYER(
                      1, 1, "1") "<objectgroup><object gid='1' x='20' y='10'/></objectgroup>");
    const double ticks[] = {0, 5.9, 6, 29.9, 30, 6000006};
    const uint32_t colors[] = {GREEN, GREEN, BLUE, BLUE, GREEN, BLUE};
    for (size_t i = 0; i < COUNT_OF(ticks); i++) {
        rig_draw(rig, ticks[i]);
        assert_int_equal(rig_count(rig, colors[i]), 200);
    }
}

static void changed_tiles_stand_in_for_the_files(void **state) {
    Rig *rig = *state;
    const PictureNode *layer =
        charting_show(rig, (Chart){3, 1, 10, NULL}, CHARTING_COLORS LAYER(3, 1, "1,1,1")) + 1;
    charting_change(rig, layer, (TileChange){0, 0, 0});
    charting_change(rig, layer, (TileChange){2, 0, 9999}); // No such tile.
    charting_change(rig, layer, (TileChange){-TILES_CELL_MAX, TILES_CELL_MAX, 1});
    charting_change(rig, layer, (TileChange){5, -2, 3}); // Outside the file's cells.
    rig_draw(rig, 0);
    assert_lit(rig, 10, 0, 50, 30);
    assert_int_equal(rig_count(rig, RED), 100);
    assert_pixel(rig, 55, 25, BLUE);
    rig_remove_last(rig);
    charting_change(rig, layer, (TileChange){1, 0, 4});
    rig_draw(rig, 1);
    assert_lit(rig, 10, 0, 10, 10);
    assert_pixel(rig, 15, 5, YELLOW);
    for (int i = 0; i < 4; i++) {
        rig_remove_last(rig);
    }
    rig_draw(rig, 2);
    assert_int_equal(rig_count(rig, RED), 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(flip_bits_turn_and_mirror_a_tile),
        rig_test(a_chunk_above_an_infinite_maps_header_is_drawn),
        rig_test(an_oversized_tile_reaches_in_from_a_cell_out_of_sight),
        rig_test(no_zoom_or_pan_shows_a_neighbour_or_a_gap),
        rig_test(a_large_map_costs_what_a_small_one_does),
        rig_test(keys_rectangles_and_offsets_are_honoured),
        rig_test(render_order_decides_which_tile_is_on_top),
        rig_test(each_orientation_has_its_own_grid),
        rig_test(animations_follow_the_pictures_clock),
        rig_test(changed_tiles_stand_in_for_the_files),
    };
    return rig_run(tests, COUNT_OF(tests));
}
