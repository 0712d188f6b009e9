#include <stdlib.h>

#include "shared/base/writer.h"
#include "shared/node/figure.h"
#include "tests/client/draw/rig.h"

#define PI 3.14159265358979

static PictureNode *add(Rig *rig, float x, float y, Figure figure) {
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    const double head[] = {figure.kind,         figure.fill,   figure.stroke,
                           figure.stroke_width, figure.join,   figure.cap,
                           figure.size.x,       figure.size.y, figure.corner_radius};
    writer_array(&writer, 10);
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        if (i == 1 || i == 2) {
            writer_uint(&writer, (uint64_t)head[i]);
        } else {
            writer_number(&writer, (float)head[i]);
        }
    }
    writer_array(&writer, 2 * (size_t)figure.point_count);
    for (uint32_t i = 0; i < figure.point_count; i++) {
        writer_number(&writer, figure.points[i].x);
        writer_number(&writer, figure.points[i].y);
    }
    PictureNode *node = rig_add(rig, NULL, 0, x, y);
    node->appearance.declared[DECLARED_SHAPE] = blob_create(bytes, writer.size);
    const FigureBox box = figure_box(&figure);
    NUMBER(node, WIDTH) = box.size.x;
    NUMBER(node, HEIGHT) = box.size.y;
    NUMBER(node, ANCHOR_X) = box.anchor.x;
    NUMBER(node, ANCHOR_Y) = box.anchor.y;
    return node;
}

// In square pixels of full red.
static double drawn_area(Rig *rig) {
    rig_draw(rig, 0);
    double area = 0;
    for (int i = 0; i < rig->shot->w * rig->shot->h; i++) {
        area += (rig_pixel(rig, i % rig->shot->w, i / rig->shot->w) >> 16) / 255.0;
    }
    return area;
}

static void assert_area(Rig *rig, Figure figure, double area) {
    NUMBER(add(rig, 50.3F, 40.1F, figure), ROTATION) = 0.3F;
    assert_near(drawn_area(rig), area, 0.012 * area + 1);
    rig_remove_last(rig);
}

static void fills_and_strokes_have_the_areas_of_geometry(void **state) {
    const Vec2 ell[] = {{-20, -20}, {-20, 20}, {0, 20}, {0, 0}, {20, 0}, {20, -20}};
    const Vec2 bend[] = {{-20, 0}, {10, 0}, {10, 20}};
    const uint32_t ink = UINT32_MAX;
    assert_area(*state, (Figure){.kind = FIGURE_ELLIPSE, {60, 40}, .fill = ink}, PI * 30 * 20);
    assert_area(*state, (Figure){.kind = FIGURE_RECT, {60, 40}, 10, .fill = ink},
                2400 - 100 * (4 - PI));
    assert_area(*state, (Figure){.kind = FIGURE_POLYGON, .points = ell, 6, .fill = ink}, 1200);
    assert_area(*state, (Figure){.kind = FIGURE_ELLIPSE, {40, 40}, .stroke = ink, 6}, PI * 40 * 6);
    assert_area(*state, (Figure){.kind = FIGURE_ELLIPSE, {10, 10}, .stroke = ink, 30},
                PI * 20 * 20);
    assert_area(*state, (Figure){.kind = FIGURE_PATH, .points = bend, 2, .stroke = ink, 0.25F},
                7.5);
    const double joins[STROKE_JOINS] = {25, 25 * PI / 4, 12.5},
                 caps[STROKE_CAPS] = {0, 25 * PI, 100};
    for (int i = 0; i < STROKE_JOINS * STROKE_CAPS; i++) {
        assert_area(
            *state,
            (Figure){.kind = FIGURE_PATH, .points = bend, 3, .stroke = ink, 10, i / 3, i % 3},
            475 + joins[i / 3] + caps[i % 3]);
    }
}

static void edge_of_a_circle_fades_over_one_pixel_at_any_zoom(void **state) {
    Rig *rig = *state;
    PictureNode *node =
        add(rig, 50, 40, (Figure){.kind = FIGURE_ELLIPSE, {6, 6}, .fill = UINT32_MAX});
    for (int zoom = 2; zoom <= 12; zoom += 5) {
        NUMBER(node, SCALE_X) = NUMBER(node, SCALE_Y) = (float)zoom;
        rig_draw(rig, 0);
        for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
            const int x = i % RIG_WIDTH, y = i / RIG_WIDTH;
            const double inside = 3 * zoom - hypot(x + 0.5 - 50, y + 0.5 - 40);
            assert_near((rig_pixel(rig, x, y) >> 16) / 255.0, fmin(fmax(inside + 0.5, 0), 1), 0.16);
        }
    }
}

static void no_pixel_is_blended_twice(void **state) {
    Rig *rig = *state;
    srand48(7);
    for (int round = 0; round < 120; round++) {
        Vec2 points[7];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            points[i] = (Vec2){(float)(drand48() * 90), (float)(drand48() * 70)};
        }
        const Figure figure = {.kind = round % 2 ? FIGURE_PATH : FIGURE_POLYGON,
                               .points = points,
                               3 + round % 5,
                               UINT32_MAX,
                               UINT32_MAX,
                               1 + round % 11,
                               round % 3,
                               round / 3 % 3};
        NUMBER(add(rig, 5, 5, figure), ALPHA) = 0.5F;
        assert_true(drawn_area(rig) > 5);
        for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
            assert_in_range(rig_pixel(rig, i % RIG_WIDTH, i / RIG_WIDTH) >> 16, 0, 131);
        }
        rig_remove_last(rig);
    }
}

static void node_colours_resizes_and_anchors_a_shape_in_the_batch_of_sprites(void **state) {
    Rig *rig = *state;
    rig_add(rig, NULL, GREEN_TILE, 90, 70);
    PictureNode *node =
        add(rig, 10, 10, (Figure){.kind = FIGURE_RECT, {9, 9}, .fill = 0xFF00FFFF, 0x00FFFFFF, 4});
    rig_add(rig, NULL, GREEN_TILE, 90, 10);
    rig_color(node, YELLOW);
    NUMBER(node, WIDTH) = NUMBER(node, HEIGHT) = 30;
    NUMBER(node, ANCHOR_X) = NUMBER(node, ANCHOR_Y) = 0;
    rig_draw(rig, 0);
    assert_pixel(rig, 7, 20, BLACK);
    assert_pixel(rig, 8, 20, GREEN);
    assert_pixel(rig, 12, 20, RED);
    assert_pixel(rig, 37, 37, RED);
    assert_pixel(rig, 41, 41, GREEN);
    assert_int_equal(stage_stats(rig->stage).draw_calls, 1);
    const uint32_t quads = stage_stats(rig->stage).quads;
    add(rig, 500, 10, (Figure){.kind = FIGURE_ELLIPSE, {50, 50}, .fill = UINT32_MAX});
    rig_draw(rig, 0);
    assert_int_equal(stage_stats(rig->stage).quads, quads);
}

static void flips_mirror_a_picture_within_its_box(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, QUARTERS, 10, 10);
    NUMBER(node, ANCHOR_X) = NUMBER(node, ANCHOR_Y) = 0;
    const Vec2 wedge[] = {{0, 0}, {30, 0}, {0, 30}};
    PictureNode *shape =
        add(rig, 50, 10, (Figure){.kind = FIGURE_POLYGON, .points = wedge, 3, UINT32_MAX});
    WORD(node, FLAGS) = WORD(shape, FLAGS) = FLAG_FLIP_X;
    rig_draw(rig, 0);
    assert_pixel(rig, 14, 14, YELLOW);
    assert_pixel(rig, 78, 35, WHITE);
    assert_pixel(rig, 52, 35, BLACK);
    WORD(node, FLAGS) |= FLAG_FLIP_Y;
    rig_draw(rig, 0);
    assert_pixel(rig, 14, 14, GREEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(fills_and_strokes_have_the_areas_of_geometry),
        rig_test(edge_of_a_circle_fades_over_one_pixel_at_any_zoom),
        rig_test(no_pixel_is_blended_twice),
        rig_test(node_colours_resizes_and_anchors_a_shape_in_the_batch_of_sprites),
        rig_test(flips_mirror_a_picture_within_its_box),
    };
    return rig_run(tests, COUNT_OF(tests));
}
