#include "client/sound/mixdown.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/testing.h"

enum { FRAMES = 2000 };

typedef struct {
    Mixdown mixdown;
    int16_t sound[2 * FRAMES];
    int16_t out[2 * FRAMES];
} Desk;

static void prepare(Desk *desk, int16_t level) {
    desk->mixdown = (Mixdown){.master = {.level = 1, .target = 1}};
    for (size_t i = 0; i < COUNT_OF(desk->sound); i++) {
        desk->sound[i] = level;
    }
}

static void start(Desk *desk, float left, float right) {
    mixdown_start(&desk->mixdown, (Effect){desk->sound, FRAMES, left, right});
}

static const int16_t *last_of(Desk *desk, uint32_t frames) {
    memset(desk->out, 0, sizeof desk->out);
    mixdown_render(&desk->mixdown, desk->out, frames);
    return &desk->out[(size_t)2 * (frames - 1)];
}

static void past_the_limit_the_least_important_voice_dies_away(void **state) {
    (void)state;
    Desk desk;
    prepare(&desk, 1000);
    for (int i = 1; i < MIXDOWN_VOICES; i++) {
        start(&desk, 0.5F, 0);
    }
    start(&desk, 0, 0.2F);
    start(&desk, 0, 0.1F); // This one is the least.
    assert_int_equal(last_of(&desk, 10)[1], 200);
    start(&desk, 1, 0);
    assert_in_range(last_of(&desk, 120)[1], 95, 105);
    const int16_t *last = last_of(&desk, 130);
    assert_int_equal(last[0], 500 * (MIXDOWN_VOICES - 1) + 1000);
    assert_int_equal(last[1], 0);
}

static void a_loud_sum_is_turned_down_and_keeps_its_balance(void **state) {
    (void)state;
    Desk desk;
    prepare(&desk, 30000);
    for (int i = 0; i < 500; i++) {
        start(&desk, 1, 0.5F);
    }
    const int16_t *last = last_of(&desk, FRAMES);
    assert_near(last[0], INT16_MAX, 1);
    assert_near(last[1], INT16_MAX / 2.0, 1);
    for (int i = 0; i < MIXDOWN_RATE / 2 / FRAMES; i++) {
        assert_int_equal(last_of(&desk, FRAMES)[0], 0);
    }
    start(&desk, 1, 1);
    assert_int_equal(last_of(&desk, 1)[0], 30000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_the_limit_the_least_important_voice_dies_away),
        cmocka_unit_test(a_loud_sum_is_turned_down_and_keeps_its_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
