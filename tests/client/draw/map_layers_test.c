#include "client/draw/map_shot.h"
#include "tests/client/draw/charting.h"

#define ONE_CELL "<data encoding='csv'>1</data></layer>"
#define IMAGE(name) "<image source='" name ".png'/></imagelayer>"

static void groups_pass_on_offset_opacity_tint_and_visibility(void **state) {
    Rig *rig = *state;
    PictureNode *map =
        charting_show(rig, (Chart){1, 8, 10, NULL},
                      "<group offsetx='5' opacity='0.5' tintcolor='#ff80ff'>"
                      "<imagelayer offsetx='2' offsety='4' tintcolor='#00ffff'>" IMAGE(
                          "big") "</group>"
                                 "<group visible='0'><imagelayer>" IMAGE("quarters") "</group>");
    rig_draw(rig, 0);
    assert_lit(rig, 7, 6, 70, 70);
    assert_pixel(rig, 40, 40, 0x004080);
    WORD(map + 3, FLAGS) = 0;
    rig_draw(rig, 1);
    assert_pixel(rig, 2, 78, RED);
}

static void parallax_is_measured_from_its_origin(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){1, 1, 10, "parallaxoriginx='30' parallaxoriginy='-10'"},
                  CHARTING_COLORS
                  "<layer width='1' height='1' parallaxx='0.5' parallaxy='0'>" ONE_CELL);
    PictureNode *hud = filming_add_hud(rig);
    filming_look_at(hud, 30, 20, 1);
    rig_draw(rig, 0);
    assert_lit(rig, 20, 20, 10, 10);
    filming_look_at(hud, 50, 500, 1);
    rig_draw(rig, 1);
    assert_lit(rig, 10, 20, 10, 10);
}

static void a_repeating_image_leaves_no_gap(void **state) {
    Rig *rig = *state;
    charting_show(
        rig, (Chart){1, 1, 10, NULL},
        "<imagelayer repeatx='1' repeaty='1' offsetx='0.3' parallaxx='0.5' parallaxy='0.5'>" IMAGE(
            "green"));
    PictureNode *hud = filming_add_hud(rig);
    const Vec2 places[] = {{100, 100}, {-100, -100}, {100000, 0}};
    for (int i = 0; i < 6; i++) {
        filming_look_at(hud, places[i / 2].x, places[i / 2].y, i % 2 ? 1.94F : 1);
        rig_draw(rig, i);
        assert_int_equal(rig_count(rig, GREEN), RIG_WIDTH * RIG_HEIGHT);
    }
    charting_show(rig, (Chart){1, 3, 10, NULL}, "<imagelayer repeatx='1'>" IMAGE("green"));
    rig_draw(rig, 10);
    assert_lit(rig, 0, 14, RIG_WIDTH, 16);
}

static void the_background_is_behind_everything(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){1, 1, 10, "backgroundcolor='#0000ff'"},
                  CHARTING_COLORS "<layer width='1' height='1'>" ONE_CELL);
    NUMBER(rig_add_box(rig, NULL, WHITE, 50, 50, 10), Z) = -100;
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, BLUE), RIG_WIDTH * RIG_HEIGHT - 200);
}

#define OBJECTS                                                                  \
    "<object gid='1' x='0' y='15'/><object gid='2' x='0' y='10'/>"               \
    "<object gid='3' x='50' y='10' visible='0'/><object x='0' y='0' width='90' " \
    "height='9'/></objectgroup>"

static void objects_keep_their_draw_order_and_can_be_removed(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){2, 2, 10, NULL},
                  CHARTING_COLORS "<objectgroup draworder='index'>" OBJECTS);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, GREEN), 100);
    const PictureNode *map =
        charting_show(rig, (Chart){2, 2, 10, NULL}, CHARTING_COLORS "<objectgroup>" OBJECTS);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, GREEN), 50);
    assert_lit(rig, 0, 5, 10, 15);
    charting_change(rig, map + 1, (TileChange){0, 0, 0});
    rig_draw(rig, 0);
    assert_lit(rig, 0, 10, 10, 10);
}

static void objects_out_of_sight_are_not_visited(void **state) {
    enum { COUNT = 3000 };
    Rig *rig = *state;
    char body[COUNT * 40];
    size_t size = (size_t)snprintf(body, sizeof body, CHARTING_COLORS "<objectgroup>");
    for (int i = 0; i < COUNT; i++) {
        size += (size_t)snprintf(body + size, sizeof body - size, "<object gid='1' x='%d' y='10'/>",
                                 (i - 1000) * 20);
    }
    snprintf(body + size, sizeof body - size, "</objectgroup>");
    charting_show(rig, (Chart){1, 1, 10, NULL}, body);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, RED), 500);
    assert_in_range(stage_stats(rig->stage).map_visits, 5, 60);
}

static void text_is_aligned_in_its_box(void **state) {
    Rig *rig = *state;
    charting_show(
        rig, (Chart){10, 8, 10, NULL},
        "<objectgroup><object x='10' y='10' width='80' height='60'>"
        "<text color='#ff0000' halign='right' valign='bottom' bold='1' kerning='0'>HH</text>"
        "</object></objectgroup>");
    rig_draw(rig, 0);
    const SDL_Rect lit = rig_lit_bounds(rig);
    assert_in_range(lit.x + lit.w, 86, 90);
    assert_in_range(lit.y, 11, 16);
    assert_in_range(lit.h, 10, 14);
    assert_true(rig_count(rig, RED) > 20);
    assert_string_equal(rig->warning, "level.tmx: text without kerning is drawn with it");
}

static SDL_Rect styled_letter(Rig *rig, const char *style) {
    char body[256];
    snprintf(body, sizeof body,
             "<objectgroup><object x='20' y='10'><text color='#ffffff' pixelsize='40' "
             "%s>l</text></object></objectgroup>",
             style);
    charting_show(rig, (Chart){10, 8, 10, NULL}, body);
    rig_draw(rig, 0);
    return rig_lit_bounds(rig);
}

static void text_can_be_slanted_underlined_and_struck_out(void **state) {
    const SDL_Rect plain = styled_letter(*state, "");
    assert_in_range(styled_letter(*state, "italic='1'").w - plain.w, 3, 8);
    assert_in_range(plain.y - styled_letter(*state, "underline='1'").y, 3, 7);
    const SDL_Rect struck = styled_letter(*state, "strikeout='1'");
    assert_true(struck.w > plain.w && struck.h == plain.h);
}

static void what_cannot_be_drawn_is_named_once(void **state) {
    Rig *rig = *state;
    charting_show(rig, (Chart){1, 1, 10, NULL},
                  CHARTING_COLORS "<layer width='1' height='1' mode='overlay'>" ONE_CELL);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, RED), 100);
    assert_non_null(strstr(rig->warning, "overlay"));
    scratch_write(&rig->folder, "level.tmx", "<map>\n<layer>");
    rig_load_art(rig);
    rig_draw(rig, 1);
    rig_draw(rig, 2);
    assert_int_equal(rig_count(rig, RED), 0);
    assert_int_equal(rig->warning_count, 2);
    assert_non_null(strstr(rig->warning, "the map \"level.tmx\" is not drawn: level.tmx"));
}

static Status shoot(Rig *rig, Image *out, Error *error) {
    Folder *folder = NULL;
    Map *map = NULL;
    assert_ok(folder_open(rig->folder.text, &folder, error), error);
    assert_ok(map_load(folder, "level.tmx", NULL, NULL, &map, error), error);
    const Status status =
        map_shot_take(&(MapShotOptions){.folder = folder, .map = map}, out, error);
    map_destroy(map);
    folder_close(folder);
    return status;
}

static void a_shot_is_the_whole_map_on_its_own_ground(void **state) {
    Rig *rig = *state;
    Error error;
    Image image;
    for (int is_colored = 0; is_colored < 2; is_colored++) {
        charting_show(
            rig, (Chart){1, 1, 10, is_colored ? "backgroundcolor='#0000ff'" : NULL},
            CHARTING_COLORS
            "<layer width='1' height='1' offsetx='-4' parallaxx='0' opacity='0.5'>" ONE_CELL);
        assert_ok(shoot(rig, &image, &error), &error);
        assert_int_equal(image.width, 14);
        assert_int_equal(image.height, 10);
        const SDL_Color tile = *image_at(&image, 0, 0), ground = *image_at(&image, 10, 9);
        image_free(&image);
        assert_in_range(tile.r, is_colored ? 125 : 252, is_colored ? 130 : 255);
        assert_in_range(tile.a, is_colored ? 253 : 126, is_colored ? 255 : 129);
        assert_int_equal(ground.a, is_colored ? 255 : 0);
    }
    charting_show(rig, (Chart){4000, 1, 10, NULL}, "");
    assert_int_equal(shoot(rig, &image, &error), STATUS_FULL);
    assert_non_null(strstr(error.message, "40000 x 10"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(groups_pass_on_offset_opacity_tint_and_visibility),
        rig_test(parallax_is_measured_from_its_origin),
        rig_test(a_repeating_image_leaves_no_gap),
        rig_test(the_background_is_behind_everything),
        rig_test(objects_keep_their_draw_order_and_can_be_removed),
        rig_test(objects_out_of_sight_are_not_visited),
        rig_test(text_is_aligned_in_its_box),
        rig_test(text_can_be_slanted_underlined_and_struck_out),
        rig_test(what_cannot_be_drawn_is_named_once),
        rig_test(a_shot_is_the_whole_map_on_its_own_ground),
    };
    return rig_run(tests, COUNT_OF(tests));
}
