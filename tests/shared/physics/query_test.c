#include <stdio.h>

#include "shared/base/random.h"
#include "shared/math/rotation.h"
#include "shared/physics/query.h"
#include "tests/shared/physics/rig.h"

static const QueryFilter ANY = {0};
static const Vec2 TRIANGLE[] = {{-2, -1}, {2, -1}, {0, 1}};
static const Vec2 ZIGZAG[] = {{-30, 0}, {-20, 9}, {-10, 0}, {0, 9}, {10, 0}, {20, 9}, {30, -20}};

static QueryResult cast(Rig *rig, Vec2 from, Vec2 to, bool all, QueryFilter filter) {
    QueryResult result;
    rig_ok(rig, query_ray(rig->world, from, to, all, filter, &result, &rig->error));
    return result;
}

static QueryResult cover(Rig *rig, QueryArea area, QueryFilter filter) {
    QueryResult result;
    rig_ok(rig, query_area(rig->world, &area, filter, &result, &rig->error));
    return result;
}

static bool meets(Rig *rig, QuerySubject a, QuerySubject b) {
    QueryMeeting meeting;
    rig_ok(rig, query_meeting(rig->world, &a, &b, UINT64_MAX, &meeting, &rig->error));
    return meeting.touching;
}

static void expect_hit(Rig *rig, Vec2 from, Vec2 to, Vec2 point, Vec2 normal) {
    const QueryResult result = cast(rig, from, to, false, ANY);
    assert_that(result.count == 1);
    assert_near(result.hits->point.x, point.x, 1e-5);
    assert_near(result.hits->point.y, point.y, 1e-5);
    assert_near(result.hits->normal.x, vec2_unit(normal).x, 1e-5);
    assert_near(result.hits->normal.y, vec2_unit(normal).y, 1e-5);
    assert_near(result.hits->distance, vec2_length(vec2_subtract(point, from)), 1e-5);
}

static void rays_match_the_closed_form_for_each_shape(void **state) {
    Rig *rig = *state;
    rig_add(rig, rig_circle(5), 10, 0);
    expect_hit(rig, (Vec2){0, 3}, (Vec2){20, 3}, (Vec2){6, 3}, (Vec2){-4, 3});
    expect_hit(rig, (Vec2){9, 0}, (Vec2){9, 20}, (Vec2){9, 0}, (Vec2){0, -1});
    assert_int_equal(cast(rig, (Vec2){0, 3}, (Vec2){5.99f, 3}, false, ANY).count, 0);
    assert_int_equal(cast(rig, (Vec2){0, 3}, (Vec2){-20, 3}, false, ANY).count, 0);

    rig_reset(rig);
    const BodyId box = rig_add(rig, rig_rect(2, 2), 10, 0);
    expect_hit(rig, (Vec2){0, 0}, (Vec2){18, 1}, (Vec2){9, 0.5f}, (Vec2){-1, 0});
    rig_ok(rig, world_place_body(rig->world, box, (Vec2){10, 0}, 0.78539816f, &rig->error));
    expect_hit(rig, (Vec2){0, 1}, (Vec2){20, 1}, (Vec2){11 - sqrtf(2), 1}, (Vec2){-1, 1});

    rig_reset(rig);
    rig_add(rig, rig_outline(SHAPE_POLYGON, TRIANGLE, 3), 0, 0);
    expect_hit(rig, (Vec2){1, 5}, (Vec2){1, -5}, (Vec2){1, 0}, (Vec2){1, 1});

    rig_reset(rig);
    rig_add(rig, rig_outline(SHAPE_EDGE, TRIANGLE, 2), 0, 0);
    expect_hit(rig, (Vec2){1, 5}, (Vec2){1, -5}, (Vec2){1, -1}, (Vec2){0, 1});
    expect_hit(rig, (Vec2){1, -5}, (Vec2){1, 5}, (Vec2){1, -1}, (Vec2){0, -1});
    expect_hit(rig, (Vec2){9, -1}, (Vec2){-9, -1}, (Vec2){2, -1}, (Vec2){1, 0});

    rig_reset(rig);
    rig_add(rig, rig_outline(SHAPE_CHAIN, ZIGZAG, 7), 0, 0);
    expect_hit(rig, (Vec2){5, 20}, (Vec2){5, -20}, (Vec2){5, 4.5f}, (Vec2){9, 10});

    rig_reset(rig);
    rig_add(rig, rig_outline(SHAPE_LOOP, TRIANGLE, 3), 0, 0);
    expect_hit(rig, (Vec2){0, 0}, (Vec2){-9, 0}, (Vec2){-1, 0}, (Vec2){1, -1});
    assert_int_equal(cover(rig, query_circle((Vec2){0, 0}, 0), ANY).count, 0);
}

static void no_ray_slips_through_a_corner(void **state) {
    Rig *rig = *state;
    rig_add(rig, rig_outline(SHAPE_LOOP, TRIANGLE, 3), 0, 0);
    Random random = {1};
    for (int i = 0; i < 3000; i++) {
        const Vec2 from = {random_between(&random, -.4f, .4f), random_between(&random, -.4f, .4f)};
        const Vec2 to = vec2_add_scaled(from, vec2_subtract(TRIANGLE[i % 3], from), 2);
        assert_int_equal(cast(rig, from, to, false, ANY).count, 1);
    }
}

static void areas_are_exact_and_touching_counts(void **state) {
    Rig *rig = *state;
    rig_add(rig, rig_circle(5), 0, 0);
    assert_int_equal(cover(rig, query_circle((Vec2){3, 4}, 0), ANY).count, 1);
    assert_int_equal(cover(rig, query_box((Vec2){3, 4}, (Vec2){9, 9}), ANY).count, 1);
    assert_int_equal(cover(rig, query_box((Vec2){3, 4.01f}, (Vec2){9, 9}), ANY).count, 0);
    assert_int_equal(cover(rig, query_box((Vec2){-9, -9}, (Vec2){9, 9}), ANY).count, 1);
    rig_add(rig, rig_outline(SHAPE_POLYGON, TRIANGLE, 3), 100, 0);
    assert_int_equal(cover(rig, query_box((Vec2){101, 0}, (Vec2){109, 9}), ANY).count, 1);
    assert_int_equal(cover(rig, query_box((Vec2){101, .01f}, (Vec2){109, 9}), ANY).count, 0);
    assert_int_equal(cover(rig, query_box((Vec2){100, 0}, (Vec2){100, 0}), ANY).count, 1);
    assert_int_equal(cover(rig, query_circle((Vec2){102, 1}, 1.42f), ANY).count, 1);
    assert_int_equal(cover(rig, query_circle((Vec2){102, 1}, 1.41f), ANY).count, 0);
}

enum { BODIES = 48, ROUNDS = 250 };

typedef struct {
    Shape shape;
    BodyId id;
    BodyState request;
    bool requested; // To be carried to `request` by the next step.
} Subject;

static Vec2 any_point(Random *random) {
    const float x = random_between(random, -150, 150);
    return (Vec2){x, random_between(random, -150, 150)};
}

static Shape any_shape(Random *random) {
    static const Vec2 kite[] = {{-20, 0}, {0, -8}, {9, 0}, {0, 14}};
    const float size = random_between(random, 2, 25);
    Shape shapes[] = {rig_circle(size),
                      rig_rect(size, 30 - size),
                      rig_outline(SHAPE_POLYGON, kite, 4),
                      rig_outline(SHAPE_EDGE, kite, 2),
                      rig_outline(SHAPE_CHAIN, ZIGZAG, 7),
                      rig_outline(SHAPE_LOOP, kite, 4)};
    shapes[0].center.x = size > 15 ? 7 : 0;
    return shapes[random_below(random, COUNT_OF(shapes))];
}

static void disturb(Rig *rig, Subject *subjects, Random *random) {
    Subject *subject = &subjects[random_below(random, BODIES)];
    const Vec2 at = any_point(random);
    const float angle = random_between(random, -4, 4);
    const uint64_t choice = random_below(random, 6);
    if (!subject->id) {
        rig->next.settings.category = (uint32_t)random_below(random, 4);
        rig->next.settings.dynamic = choice % 2;
        *subject = (Subject){.shape = any_shape(random)};
        subject->id = rig_add(rig, subject->shape, at.x, at.y);
    } else if (choice == 0) {
        world_remove_body(rig->world, subject->id);
        subject->id = 0;
    } else if (choice == 1) {
        rig_ok(rig, world_place_body(rig->world, subject->id, at, angle, &rig->error));
        subject->requested = false;
    } else if (choice == 2) {
        rig_ok(rig, world_move_body(rig->world, subject->id, at, angle, &rig->error));
        subject->requested = true;
        subject->request = (BodyState){.position = at, .rotation = angle};
    } else if (choice == 3) {
        subject->shape = any_shape(random);
        rig_ok(rig, world_set_shapes(rig->world, subject->id, &subject->shape, 1, &rig->error));
    } else if (choice == 4) {
        rig_launch(rig, subject->id, at.x, at.y);
    } else {
        rig_step(rig, 3);
        for (int i = 0; i < BODIES; i++) {
            subjects[i].requested = false;
        }
    }
}

static double to_segment(double x, double y, Vec2 a, Vec2 b) {
    const double dx = b.x - a.x;
    const double dy = b.y - a.y;
    const double t = fmax(0, fmin(1, ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy)));
    return hypot(x - a.x - t * dx, y - a.y - t * dy);
}

// From a point to a body, or zero inside it, worked out from the shape as it was described.
static double distance_to(const Rig *rig, const Subject *subject, Vec2 point) {
    const BodyState pose = subject->requested ? subject->request : rig_state(rig, subject->id);
    const Shape *shape = &subject->shape;
    const Vec2 offset = vec2_subtract(point, pose.position);
    const double angle = pose.rotation;
    const double x = offset.x * cos(angle) + offset.y * sin(angle) - shape->center.x;
    const double y = offset.y * cos(angle) - offset.x * sin(angle);
    if (shape->kind == SHAPE_CIRCLE) {
        return fmax(0, hypot(x, y) - shape->radius);
    }
    if (shape->kind == SHAPE_RECT) {
        return hypot(fmax(0, fabs(x) - shape->size.x / 2), fmax(0, fabs(y) - shape->size.y / 2));
    }
    const bool open = shape->kind == SHAPE_EDGE || shape->kind == SHAPE_CHAIN;
    bool inside = shape->kind == SHAPE_POLYGON;
    double least = INFINITY;
    for (uint32_t i = 0; i < shape->point_count - open; i++) {
        const Vec2 a = shape->points[i];
        const Vec2 b = shape->points[(i + 1) % shape->point_count];
        least = fmin(least, to_segment(x, y, a, b));
        inside &= (b.x - a.x) * (y - a.y) > (b.y - a.y) * (x - a.x);
    }
    return inside ? 0 : least;
}

// Walks along a line in strides that cannot pass the body, until it is within `gap`.
static double march(const Rig *rig, const Subject *subject, Vec2 from, Vec2 to, double gap) {
    const Vec2 way = vec2_subtract(to, from);
    for (double gone = 0; gone <= vec2_length(way);) {
        const double clear =
            distance_to(rig, subject, vec2_add_scaled(from, vec2_unit(way), (float)gone));
        if (clear < gap) {
            return gone;
        }
        gone += clear;
    }
    return INFINITY;
}

static const QueryHit *hit_on(const Rig *rig, QueryResult result, const Subject *subject) {
    for (uint32_t i = 0; i < result.count; i++) {
        if (result.hits[i].owner == world_body_owner(rig->world, subject->id)) {
            return &result.hits[i];
        }
    }
    return NULL;
}

static uint32_t check_ray(Rig *rig, const Subject *subjects, Vec2 from, Vec2 to) {
    const QueryResult first = cast(rig, from, to, false, ANY);
    const QueryHit nearest = first.count ? first.hits[0] : (QueryHit){0};
    const QueryResult all = cast(rig, from, to, true, ANY);
    assert_int_equal(nearest.owner, all.count ? all.hits[0].owner : 0);
    for (uint32_t i = 1; i < all.count; i++) {
        assert_true(all.hits[i - 1].distance <= all.hits[i].distance);
    }
    uint32_t count = 0;
    for (const Subject *subject = subjects; subject < subjects + BODIES; subject++) {
        const QueryHit *hit = subject->id ? hit_on(rig, all, subject) : NULL;
        const double marched = subject->id ? march(rig, subject, from, to, 2e-4) : INFINITY;
        assert_int_equal(hit != NULL, isfinite(marched) != 0);
        if (hit) {
            assert_near(hit->distance, marched, 0.05);
            assert_near(distance_to(rig, subject, hit->point), 0, 1e-3);
            count++;
        }
    }
    assert_int_equal(count, all.count);
    return count;
}

static uint32_t check_circle(Rig *rig, const Subject *subjects, Vec2 center, float radius) {
    const QueryFilter filter = {.by_category = true, .category = 1, .except = 2};
    const bool filtered = radius > 40;
    const QueryResult result = cover(rig, query_circle(center, radius), filtered ? filter : ANY);
    for (uint32_t i = 1; i < result.count; i++) {
        assert_true(result.hits[i - 1].owner < result.hits[i].owner);
    }
    uint32_t count = 0;
    for (const Subject *subject = subjects; subject < subjects + BODIES; subject++) {
        if (subject->id) {
            const bool wanted =
                distance_to(rig, subject, center) <= radius &&
                (!filtered || world_body_settings(rig->world, subject->id).category == 1);
            assert_int_equal(hit_on(rig, result, subject) != NULL, wanted);
            count += wanted;
        }
    }
    assert_int_equal(count, result.count);
    return count;
}

// A body touches a box if it touches the box's outline, or has any of its own points inside.
static void check_box(Rig *rig, const Subject *subjects, Vec2 low) {
    const QueryArea box = query_box(low, vec2_add(low, (Vec2){70, 40}));
    for (const Subject *subject = subjects; subject < subjects + BODIES; subject++) {
        if (!subject->id) {
            continue;
        }
        const BodyState pose = subject->requested ? subject->request : rig_state(rig, subject->id);
        const Vec2 own = subject->shape.points ? subject->shape.points[0] : subject->shape.center;
        const Vec2 at = vec2_add(vec2_subtract(pose.position, low),
                                 rotation_apply(rotation_from_angle(pose.rotation), own));
        bool wanted = at.x >= 0 && at.x <= 70 && at.y >= 0 && at.y <= 40;
        for (int i = 0; i < 4; i++) {
            wanted |= march(rig, subject, box.corners[i], box.corners[(i + 1) % 4], 2e-4) < 100;
        }
        assert_int_equal(hit_on(rig, cover(rig, box, ANY), subject) != NULL, wanted);
        assert_int_equal(
            meets(rig, (QuerySubject){.body = subject->id}, (QuerySubject){.area = box}), wanted);
    }
}

static void queries_agree_with_brute_force_whatever_has_just_happened(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        printf("seed %d\n", (int)seed);
        rig_reset(rig);
        Random random = {seed};
        Subject subjects[BODIES] = {0};
        uint32_t hits = 0;
        uint32_t covered = 0;
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i <= round % 4; i++) {
                disturb(rig, subjects, &random);
            }
            const uint64_t hash = world_hash(rig->world);
            const Vec2 at = any_point(&random);
            hits += check_ray(rig, subjects, at, any_point(&random));
            covered += check_circle(rig, subjects, at, (float)(round % 5) * 15);
            check_box(rig, subjects, at);
            assert_int_equal(world_hash(rig->world), hash);
        }
        assert_true(hits > 100 && covered > 100);
    }
}

static void bodies_meet_by_their_shapes(void **state) {
    Rig *rig = *state;
    const QuerySubject chain = {.body = rig_add(rig, rig_outline(SHAPE_CHAIN, ZIGZAG, 7), 0, 0)};
    const QuerySubject above = {.body = rig_add(rig, rig_outline(SHAPE_CHAIN, ZIGZAG, 7), 0, 1)};
    const QuerySubject across = {.body = rig_add(rig, rig_outline(SHAPE_CHAIN, ZIGZAG, 7), 5, 0)};
    assert_false(meets(rig, chain, above));
    assert_true(meets(rig, chain, across));
    const QuerySubject edge = {.body = rig_add(rig, rig_outline(SHAPE_EDGE, TRIANGLE, 2), 0, 0)};
    const QuerySubject next = {.body = rig_add(rig, rig_outline(SHAPE_EDGE, TRIANGLE, 2), 4, 0)};
    assert_true(meets(rig, edge, next));
    rig_ok(rig, world_place_body(rig->world, next.body, (Vec2){4.0005f, 0}, 0, &rig->error));
    assert_false(meets(rig, edge, next));
}

static void the_index_is_freed_when_queries_stop_and_work_ignores_its_history(void **state) {
    Rig *rig = *state;
    Random random = {7};
    for (int i = 0; i < 60; i++) {
        const Vec2 at = any_point(&random);
        const BodyId id = rig_add_static(rig, any_shape(&random), at.y, at.x);
        cover(rig, query_circle(at, 1), ANY);
        rig_ok(rig, world_place_body(rig->world, id, at, 1, &rig->error));
    }
    uint64_t work[2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        random = (Random){8};
        for (int i = 0; i < 200; i++) {
            const Vec2 from = any_point(&random);
            work[pass] += cast(rig, from, any_point(&random), false, ANY).work;
        }
        rig_step(rig, 600);
        const size_t bytes = world_bytes(rig->world);
        rig_step(rig, 1);
        assert_true(world_bytes(rig->world) < bytes);
    }
    assert_true(work[0] > 0);
    assert_int_equal(work[0], work[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(rays_match_the_closed_form_for_each_shape),
        RIG_TEST(no_ray_slips_through_a_corner),
        RIG_TEST(areas_are_exact_and_touching_counts),
        RIG_TEST(queries_agree_with_brute_force_whatever_has_just_happened),
        RIG_TEST(bodies_meet_by_their_shapes),
        RIG_TEST(the_index_is_freed_when_queries_stop_and_work_ignores_its_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
