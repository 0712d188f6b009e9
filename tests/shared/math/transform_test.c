#include "shared/math/transform.h"

#include "shared/base/random.h"
#include "tests/support/testing.h"

static void rotations_are_accurate_at_any_size(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 100000; i++) {
        const float angle = ldexpf(random_between(&random, -4, 4), i % 40);
        const Rotation rotation = rotation_from_angle(angle);
        assert_near(rotation.cosine, cos((double)angle), 1e-7);
        assert_near(rotation.sine, sin((double)angle), 1e-7);
    }
    assert_true(rotation_from_angle(0).cosine == 1 && rotation_from_angle(0).sine == 0);
    const Rotation sum = rotation_multiply(rotation_from_angle(1), rotation_from_angle(-3));
    assert_near(rotation_angle(sum), -2, 1e-6);
    assert_near(rotation_unapply(sum, rotation_apply(sum, (Vec2){3, 4})).y, 4, 1e-5);
}

static void a_child_is_scaled_turned_and_moved_by_its_parent(void **state) {
    (void)state;
    const Transform parent =
        transform_from_parts((Vec2){100, 50}, (float)(ELEMENTARY_PI / 2), (Vec2){2, 3});
    const Transform both =
        transform_multiply(parent, transform_from_parts((Vec2){10, 0}, 0, (Vec2){1, 1}));
    const Vec2 point = transform_point(both, (Vec2){1, 1});
    assert_near(point.x, 97, 1e-4);
    assert_near(point.y, 72, 1e-4);

    Transform back;
    assert_true(transform_invert(both, &back));
    assert_near(transform_point(back, point).x, 1, 1e-4);
    assert_near(transform_point(back, point).y, 1, 1e-4);
    assert_false(transform_invert(transform_from_parts(point, 1, (Vec2){0, 1}), &back));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_are_accurate_at_any_size),
        cmocka_unit_test(a_child_is_scaled_turned_and_moved_by_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
