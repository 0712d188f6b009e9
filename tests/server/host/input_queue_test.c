#include "server/host/input_queue.h"

#include "tests/support/testing.h"

// Each frame's pointer is its number. The button is down in one frame of every `press_every`.
static uint32_t add(InputQueue *queue, uint32_t first, uint32_t count, uint32_t press_every) {
    InputMessage message = {.first = first, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        message.frames[i] = (InputFrame){.sticks = {{50, 0}},
                                         .buttons = (first + i) % press_every == 0,
                                         .pointer = {(int32_t)(first + i), 0}};
    }
    return input_queue_add(queue, &message);
}

static void repeated_and_reordered_frames_are_each_applied_once(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    add(&queue, 1, 4, 2);
    add(&queue, 1, 2, 2);
    add(&queue, 3, 4, 2);
    for (uint32_t number = 1; number <= 6; number++) {
        const InputStep step = input_queue_step(&queue);
        assert_int_equal(step.frame.pointer[0], number);
        assert_int_equal(step.frame.buttons, number % 2 == 0);
        assert_false(step.starved);
        add(&queue, 1, 6, 2);
    }
    assert_true(input_queue_step(&queue).starved);
    assert_int_equal(queue.applied, 6);
}

static void backlog_is_merged_away_and_keeps_every_press(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    assert_int_equal(add(&queue, 1, 90, 9), 78);
    uint32_t presses = 0, held = 0;
    for (uint32_t tick = 1; tick <= 60; tick++) {
        add(&queue, 90 + tick, 1, 1000);
        const uint32_t buttons = input_queue_step(&queue).frame.buttons;
        presses += buttons & ~held;
        held = buttons;
    }
    assert_int_equal(presses, 10);
    assert_int_equal(queue.applied, queue.received);
}

static void sending_faster_gives_no_more_than_a_frame_a_tick(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    for (uint32_t tick = 0; tick < 100; tick++) {
        add(&queue, 1 + tick * 90, 90, 2);
        const InputFrame frame = input_queue_step(&queue).frame;
        assert_int_equal(frame.sticks[0][0], 50);
        assert_int_equal(frame.buttons, 1 - tick % 2); // As fast as anyone may press.
        assert_in_range(queue.received - queue.applied, 0, 12);
    }
}

static void steady_pairs_are_neither_merged_nor_starved(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    for (uint32_t tick = 1; tick <= 600; tick++) {
        if (tick % 2) {
            add(&queue, tick, 2, 5);
        }
        const InputStep step = input_queue_step(&queue);
        assert_true(!step.starved && step.merged == 0);
        assert_int_equal(step.frame.pointer[0], tick);
    }
}

static void input_holds_for_half_a_second_then_lets_go(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    add(&queue, 1, 1, 1);
    for (int tick = 0; tick <= 30; tick++) {
        const InputFrame frame = input_queue_step(&queue).frame;
        assert_true(frame.buttons == 1 && frame.sticks[0][0] == 50);
    }
    const InputFrame frame = input_queue_step(&queue).frame;
    assert_true(frame.buttons == 0 && frame.sticks[0][0] == 0 && frame.pointer[0] == 1);

    add(&queue, 500, 2, 1); // The frames between were given up.
    assert_int_equal(input_queue_step(&queue).frame.pointer[0], 500);
    assert_int_equal(queue.applied, 500);
}

// As a client that steers its clock sends them, drawing 1,000 ticks on from its frames' numbers.
static void add_paced(InputQueue *queue, uint32_t first, uint32_t count, uint32_t pressed_in) {
    InputMessage message = {
        .first = first, .count = count, .is_paced = true, .drawn_tick = first + count - 1 + 1000};
    for (uint32_t i = 0; i < count; i++) {
        message.frames[i] =
            (InputFrame){.buttons = first + i == pressed_in, .pointer = {(int32_t)(first + i), 0}};
    }
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Unpacker unpacker = {0};
    bool failed = false;
    Reader whole = reader_open(&unpacker, bytes, input_message_encode(&message, bytes), &failed);
    Reader values = reader_array(&whole);
    reader_any(&values);
    InputMessage decoded;
    input_message_decode(&values, &(GameInfo){.button_count = 1, .uses_pointer = true}, &decoded);
    reader_free_unpacker(&unpacker);
    assert_false(failed);
    input_queue_add(queue, &decoded);
}

static void late_frames_leave_a_paced_client_in_step_and_keep_their_press(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    add_paced(&queue, 1, 2, 0);
    for (uint32_t tick = 1; tick <= 5; tick++) {
        assert_int_equal(input_queue_step(&queue).starved, tick > 2);
        assert_int_equal(input_queue_view_delay(&queue, 1012 + tick), 12);
    }
    InputReport report = input_queue_report(&queue);
    assert_true(report.is_paced && report.frame == 5 && report.has_spare && report.spare == -3);
    add_paced(&queue, 1, 8, 4);
    const InputFrame frame = input_queue_step(&queue).frame;
    assert_true(frame.pointer[0] == 6 && frame.buttons == 1);
    report = input_queue_report(&queue);
    assert_true(report.frame == 6 && report.spare == 2);
}

static void paced_client_gains_nothing_by_hoarding_or_hurrying(void **state) {
    (void)state;
    InputQueue queue = input_queue_make(60);
    for (uint32_t tick = 0; tick < 100; tick++) {
        if (tick % 20 == 0) {
            add_paced(&queue, 1 + queue.received, 90, 0);
        }
        const uint32_t applied = queue.applied;
        input_queue_step(&queue);
        assert_in_range(queue.applied - applied, 0, 1);
        assert_in_range(queue.received - queue.applied, 0, 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_and_reordered_frames_are_each_applied_once),
        cmocka_unit_test(backlog_is_merged_away_and_keeps_every_press),
        cmocka_unit_test(sending_faster_gives_no_more_than_a_frame_a_tick),
        cmocka_unit_test(steady_pairs_are_neither_merged_nor_starved),
        cmocka_unit_test(input_holds_for_half_a_second_then_lets_go),
        cmocka_unit_test(late_frames_leave_a_paced_client_in_step_and_keep_their_press),
        cmocka_unit_test(paced_client_gains_nothing_by_hoarding_or_hurrying),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
