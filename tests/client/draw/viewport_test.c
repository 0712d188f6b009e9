#include "shared/node/edges.h"
#include "tests/client/draw/filming.h"

static void each_mode_places_a_square_and_finds_it_again(void **state) {
    Rig *rig = *state;
    rig_add_box(rig, NULL, RED, 60, 45, 10);
    const struct {
        ScaleMode mode;
        int width, height;
        SDL_Rect square;
    } cases[] = {
        {SCALE_FIT, 300, 160, {160, 80, 20, 20}},     {SCALE_FIT, 100, 200, {55, 100, 10, 10}},
        {SCALE_FILL, 300, 160, {165, 80, 30, 30}},    {SCALE_FILL, 100, 160, {60, 80, 20, 20}},
        {SCALE_STRETCH, 300, 160, {165, 80, 30, 20}}, {SCALE_RESIZE, 180, 60, {95, 30, 10, 10}},
        {SCALE_RESIZE, 400, 160, {210, 80, 20, 20}}, // Over twice as wide, so it is scaled.
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const SDL_Rect square = cases[i].square;
        filming_set_mode(rig, cases[i].mode, cases[i].width, cases[i].height);
        rig_draw(rig, 0);
        assert_lit(rig, square.x, square.y, square.w, square.h);
        const Vec2 corner = stage_point_at(
            rig->stage, (Vec2){(float)square.x, (float)(cases[i].height - square.y)});
        assert_near(corner.x, 55, 1e-3);
        assert_near(corner.y, 40, 1e-3);
    }
}

static void a_dense_display_shows_the_same_with_more_pixels(void **state) {
    (void)state;
    for (ScaleMode mode = 0; mode < SCALE_MODE_COUNT; mode++) {
        Viewport plain = viewport_make(&(ViewportOptions){{100, 80}, mode, 160, 100, 1});
        Viewport dense = viewport_make(&(ViewportOptions){{100, 80}, mode, 640, 400, 4});
        viewport_aim(&plain, (Shot){{700, -30}, 2});
        viewport_aim(&dense, plain.shot);
        for (Space space = 0; space < SPACE_COUNT; space++) {
            assert_near(viewport_sight(&dense, space).left, viewport_sight(&plain, space).left,
                        1e-3);
            const Vec2 point = viewport_point_at(&plain, space, (Vec2){40, 10});
            const Vec2 pixel = viewport_pixel_of(&dense, space, point);
            assert_near(pixel.x, 160, 2.01); // An odd bar is rounded to whole pixels.
            assert_near(pixel.y, 40, 0.01);
        }
    }
}

static PictureNode *add_at_edge(Rig *rig, const PictureNode *parent, uint32_t edges, float x,
                                float y) {
    PictureNode *node = rig_add(rig, parent, 0, x, y);
    WORD(node, FLAGS) = edges << FLAG_EDGE_SHIFT;
    return node;
}

static void nodes_keep_to_the_corners_of_what_is_visible(void **state) {
    Rig *rig = *state;
    PictureNode *hud = filming_add_hud(rig);
    filming_look_at(hud, 900, 900, 3);
    rig_add_box(rig, add_at_edge(rig, hud, EDGES_ALL, 50, 40), BLUE, 0, 0, 100);
    NUMBER(&rig->nodes[rig->count - 1], HEIGHT) = 80;
    rig_add_box(rig, add_at_edge(rig, hud, EDGE_BOTTOM | EDGE_LEFT, 0, 0), GREEN, 5, 5, 10);
    const PictureNode *panel = add_at_edge(rig, hud, EDGE_TOP | EDGE_RIGHT, 100, 80);
    rig_add_box(rig, add_at_edge(rig, panel, EDGE_TOP, 0, 0), RED, -5, -5, 10);
    const struct {
        ScaleMode mode;
        int width, height, bar, square_pixels;
    } cases[] = {{SCALE_FIT, 300, 160, 50, 400},   {SCALE_FILL, 300, 120, 0, 900},
                 {SCALE_FILL, 100, 160, 0, 400},   {SCALE_STRETCH, 300, 160, 0, 600},
                 {SCALE_RESIZE, 180, 140, 0, 100}, {SCALE_RESIZE, 60, 40, 0, 100}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        filming_set_mode(rig, cases[i].mode, cases[i].width, cases[i].height);
        rig_draw(rig, 0);
        assert_pixel(rig, cases[i].bar, 0, GREEN);
        assert_pixel(rig, cases[i].width - cases[i].bar - 1, cases[i].height - 1, RED);
        assert_int_equal(rig_count(rig, GREEN), cases[i].square_pixels);
        assert_int_equal(rig_count(rig, RED), cases[i].square_pixels);
        assert_int_equal(rig_count(rig, BLACK), 2 * cases[i].bar * cases[i].height);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_mode_places_a_square_and_finds_it_again),
        rig_test(a_dense_display_shows_the_same_with_more_pixels),
        rig_test(nodes_keep_to_the_corners_of_what_is_visible),
    };
    return rig_run(tests, COUNT_OF(tests));
}
