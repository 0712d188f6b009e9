#include "shared/motion/drive.h"
#include "tests/support/testing.h"

static DriveState step(const Drive *drive, DriveState state, const InputFrame *input,
                       float seconds) {
    return drive_step(drive, state, input, &(DrivePlace){0}, seconds).state;
}

static void a_diagonal_is_no_faster_and_letting_go_stops_at_once(void **state) {
    (void)state;
    const Drive drive = {.kind = DRIVE_TOP_DOWN, .speed = 300};
    const InputFrame diagonal = {.sticks = {{INPUT_STICK_FULL, -INPUT_STICK_FULL}}};
    const DriveState moving = step(&drive, (DriveState){0}, &diagonal, 1.0F / 60);
    assert_near(moving.velocity.x, 212.132, 0.001);
    assert_near(moving.velocity.y, -212.132, 0.001);
    assert_near(vec2_length(step(&drive, moving, &(InputFrame){0}, 0.1F).velocity), 0, 0);
}

static void acceleration_reaches_the_speed_and_never_passes_it(void **state) {
    (void)state;
    const Drive drive = {.kind = DRIVE_TOP_DOWN, .speed = 250, .acceleration = 400};
    const InputFrame right = {.sticks = {{INPUT_STICK_FULL, 0}}};
    const float speeds[] = {100, 200, 250, 250};
    DriveState now = {0};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        now = step(&drive, now, &right, 0.25F);
        assert_near(now.velocity.x, speeds[i], 0);
    }
}

static void bad_settings_are_named(void **state) {
    (void)state;
    Error error;
    assert_int_equal(drive_check(&(Drive){.speed = NAN}, &error), STATUS_INVALID);
    assert_contains(error.message, "speed");
    assert_int_equal(drive_check(&(Drive){.acceleration = -1}, &error), STATUS_INVALID);
    assert_contains(error.message, "acceleration");
    assert_int_equal(drive_check(&(Drive){.stick = INPUT_STICKS_MAX}, &error), STATUS_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diagonal_is_no_faster_and_letting_go_stops_at_once),
        cmocka_unit_test(acceleration_reaches_the_speed_and_never_passes_it),
        cmocka_unit_test(bad_settings_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
