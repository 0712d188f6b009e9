#include "shared/physics/polygon.h"

#include <string.h>

#include "shared/base/random.h"
#include "shared/math/rotation.h"
#include "tests/shared/physics/rig.h"

enum { MOST = SHAPE_POLYGON_POINTS_MAX };

// Sums over the sides of outlines: the shoelace formulas.
typedef struct {
    double area, x, y, moment;
    uint32_t outlines;
} Sums;

static double cross(Vec2 a, Vec2 b, Vec2 c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static void add_outline(Sums *sums, const Vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const double ax = points[i].x, ay = points[i].y;
        const double bx = points[(i + 1) % count].x, by = points[(i + 1) % count].y;
        const double area = (ax * by - ay * bx) / 2;
        sums->area += area;
        sums->x += area * (ax + bx) / 3;
        sums->y += area * (ay + by) / 3;
        sums->moment += area * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 6;
    }
    sums->outlines++;
}

static bool add_piece(void *sums, const Vec2 *corners, uint32_t count) {
    assert_in_range(count, 3, SHAPE_PIECE_CORNERS_MAX);
    for (uint32_t i = 0; i < count; i++) {
        assert_true(cross(corners[i], corners[(i + 1) % count], corners[(i + 2) % count]) > 0);
    }
    add_outline(sums, corners, count);
    return true;
}

static void assert_close(double found, double expected, double tolerance) {
    if (!(fabs(found - expected) <= tolerance)) {
        fail_msg("%.12g is not %.12g", found, expected);
    }
}

// Returns the number of pieces.
static uint32_t assert_exact(Rig *rig, const Vec2 *points, uint32_t count) {
    const Shape shape = rig_outline(SHAPE_POLYGON, points, count);
    Sums whole = {0}, pieces = {0};
    add_outline(&whole, points, count);
    rig_ok(rig, polygon_split(&shape, add_piece, &pieces, &rig->error));
    const double area = fabs(whole.area), x = whole.x / whole.area, y = whole.y / whole.area;
    assert_close(pieces.area, area, 1e-10 * area);
    assert_close(pieces.moment, fabs(whole.moment), 1e-10 * pieces.moment);

    const BodyId body = rig_add(rig, shape, 0, 0);
    const BodyMass mass = world_body_mass(rig->world, body);
    const double inertia = fabs(whole.moment) - area * (x * x + y * y);
    assert_close(mass.area, area, 1e-5 * area);
    assert_close(mass.center.x, x, 1e-5 * sqrt(pieces.moment / area));
    assert_close(mass.center.y, y, 1e-5 * sqrt(pieces.moment / area));
    assert_close(mass.inertia, inertia, 1e-5 * inertia);
    world_remove_body(rig->world, body);
    return pieces.outlines;
}

static bool lies_on(Vec2 a, Vec2 b, Vec2 point) {
    return cross(a, b, point) == 0 &&
           vec2_dot(vec2_subtract(a, point), vec2_subtract(b, point)) <= 0;
}

// Tries every pair of sides. No two points in a row are the same.
static bool is_simple(const Vec2 *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 a = points[i], b = points[(i + 1) % count];
        for (uint32_t j = (i + 2) % count; j != i; j = (j + 1) % count) {
            const Vec2 c = points[j], d = points[(j + 1) % count];
            if (lies_on(a, b, c) ||
                (cross(a, b, c) * cross(a, b, d) < 0 && cross(c, d, a) * cross(c, d, b) < 0)) {
                return false;
            }
        }
    }
    return true;
}

// Outlines grow a random point at a time on a coarse grid, so points in line abound.
static void outlines_are_cut_exactly_or_refused_as_brute_force_decides(void **state) {
    Rig *rig = *state;
    uint32_t accepted = 0, refused = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        Random random = {seed};
        const uint64_t grid = 4 + seed % 12;
        Vec2 points[64] = {{0, 0}, {seed % 2 * 3, 1}, {1, 2}}, trial[64];
        for (uint32_t count = 3, attempt = 0; attempt < 250 && count < 60; attempt++) {
            const uint32_t at = (uint32_t)random_below(&random, count);
            const Vec2 point = {random_below(&random, grid), random_below(&random, grid)};
            if (lies_on(point, point, points[at]) ||
                lies_on(point, point, points[(at + count - 1) % count])) {
                continue;
            }
            memcpy(trial, points, at * sizeof point);
            trial[at] = point;
            memcpy(trial + at + 1, points + at, (count - at) * sizeof point);
            if (is_simple(trial, count + 1)) {
                memcpy(points, trial, ++count * sizeof point);
                assert_exact(rig, points, count);
                accepted++;
            } else {
                const Shape shape = rig_outline(SHAPE_POLYGON, trial, count + 1);
                assert_int_equal(shape_check(&shape, &rig->error), STATUS_INVALID);
                refused++;
            }
        }
    }
    assert_true(accepted > 2000 && refused > 2000);
}

static Vec2 polar(float radius, float angle) {
    return rotation_apply(rotation_from_angle(angle), (Vec2){radius, 0});
}

static void the_largest_outlines_are_cut_exactly(void **state) {
    Rig *rig = *state;
    Random random = {1};
    static Vec2 star[MOST], disc[MOST], spiral[MOST], comb[MOST];
    for (uint32_t i = 0; i < MOST; i++) {
        const float angle = 6.2831853f * i / MOST;
        const uint32_t along = i < MOST / 2 ? i : MOST - 1 - i;
        star[i] = polar(random_between(&random, 100, 900), -angle);
        disc[i] = polar(5000, angle);
        spiral[i] = polar(50 + along + (i < MOST / 2 ? 20 : 0), 0.1f * along);
        const Vec2 tooth = {i == 0 || i == MOST - 1 ? -9 : (i + 1) / 2 % 2 * 300.0f, i - i % 2};
        comb[i] = rotation_apply(rotation_from_angle(0.3f), tooth);
    }
    assert_exact(rig, star, MOST);
    assert_in_range(assert_exact(rig, disc, MOST), MOST / SHAPE_PIECE_CORNERS_MAX, 100);
    assert_exact(rig, spiral, MOST);
    assert_exact(rig, comb, MOST);
}

static void repeated_points_and_points_in_line_add_no_pieces(void **state) {
    const Vec2 square[] = {{4, 0}, {8, 0}, {8, 0}, {8, 3}, {8, 8}, {0, 8}, {0, 0}, {2, 0}, {4, 0}};
    const Vec2 corner[] = {{0, 0}, {0, 8}, {4, 8}, {4, 4}, {4, 4}, {6, 4}, {8, 4}, {8, 0}, {0, 0}};
    assert_int_equal(assert_exact(*state, square, COUNT_OF(square)), 1);
    assert_int_equal(assert_exact(*state, corner, COUNT_OF(corner)), 2);
}

static void refusals_name_the_points(void **state) {
    Rig *rig = *state;
    static const Vec2 many[MOST + 1];
    const struct {
        const Vec2 *points;
        uint32_t count;
        const char *reason;
    } cases[] = {
        {(Vec2[]){{0, 0}, {9, 9}, {9, 0}, {0, 9}}, 4,
         "from (0, 0) to (9, 9) crosses that from (0, 9) to (9, 0)"},
        {(Vec2[]){{0, 9}, {-6, -8}, {9, 3}, {-9, 3}, {6, -8}}, 5, "crosses itself"},
        {(Vec2[]){{0, 0}, {9, 0}, {9, 9}, {4, 0}, {0, 9}}, 5, "touches itself at (4, 0)"},
        {(Vec2[]){{0, 0}, {4, 4}, {9, 0}, {9, 9}, {4, 4}, {0, 9}}, 6, "touches itself at (4, 4)"},
        {(Vec2[]){{1, 1}, {2, 2}, {5, 5}}, 3, "through (1, 1) and (2, 2) has no area"},
        {(Vec2[]){{0, 0}, {1, 1e-5f}, {2, 0}}, 3, "has no area"},
        {(Vec2[]){{0, 0}, {2e6f, 0}, {0, 1}}, 3, "point 2 of the polygon is (2e+06, 0)"},
        {many, MOST + 1, "has 4097 points; use at most 4096"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Shape shape = rig_outline(SHAPE_POLYGON, cases[i].points, cases[i].count);
        assert_int_equal(shape_check(&shape, &rig->error), STATUS_INVALID);
        if (!strstr(rig->error.message, cases[i].reason)) {
            fail_msg("%s", rig->error.message);
        }
    }
}

static void a_ball_comes_to_rest_inside_a_cup(void **state) {
    Rig *rig = *state;
    const Vec2 cup[] = {{-40, 0}, {40, 0},   {40, 60},  {30, 60},
                        {30, 10}, {-30, 10}, {-30, 60}, {-40, 60}};
    rig_add_floor(rig);
    const BodyId holder = rig_add(rig, rig_outline(SHAPE_POLYGON, cup, COUNT_OF(cup)), 0, 5);
    const BodyId ball = rig_add(rig, rig_circle(8), 3, 100);
    rig_step(rig, 180);
    assert_close(rig_state(rig, holder).position.y, 0, 0.3);
    assert_close(rig_state(rig, ball).position.y, 18, 0.5);
}

static void a_box_glides_over_points_that_are_all_but_in_line(void **state) {
    Rig *rig = *state;
    for (int power = 0; power < 8; power++) {
        Vec2 ground[64] = {{0, -100}, {3000, -100}};
        for (int i = 0; i < 62; i++) {
            ground[i + 2] = (Vec2){3000 - 50 * i, i % 2 * 1e-6f * (1 << 2 * power)};
        }
        rig_reset(rig);
        rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -600}, &rig->error));
        rig_add_static(rig, rig_outline(SHAPE_POLYGON, ground, COUNT_OF(ground)), 0, 0);
        rig->next.settings.friction = 0;
        const BodyId box = rig_add(rig, rig_rect(20, 20), 0, 10);
        rig_launch(rig, box, 200, 0);
        for (int tick = 0; tick < 600; tick++) {
            rig_step(rig, 1);
            assert_close(rig_state(rig, box).position.y, 10, 0.1);
        }
        assert_close(rig_state(rig, box).velocity.x, 200, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(outlines_are_cut_exactly_or_refused_as_brute_force_decides),
        RIG_TEST(the_largest_outlines_are_cut_exactly),
        RIG_TEST(repeated_points_and_points_in_line_add_no_pieces),
        RIG_TEST(refusals_name_the_points),
        RIG_TEST(a_box_glides_over_points_that_are_all_but_in_line),
        RIG_TEST(a_ball_comes_to_rest_inside_a_cup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
