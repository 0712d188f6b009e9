#include "client/mirror/input_sender.h"

#include "tests/support/testing.h"

static uint32_t newest(const InputSender *sender) {
    return sender->message.first + sender->message.count - 1;
}

static void rates_do_not_depend_on_how_often_it_is_called(void **state) {
    (void)state;
    const int call_rates[] = {30, 60, 144, 1000};
    for (size_t i = 0; i < COUNT_OF(call_rates); i++) {
        InputSender sender = input_sender_make(60, 30, 12345.678);
        uint32_t sends = 0;
        for (int call = 0; call <= 10 * call_rates[i]; call++) {
            sends += input_sender_advance(&sender, 12345.678 + (double)call / call_rates[i]);
        }
        assert_int_equal(sends, 301);
        assert_int_equal(newest(&sender), 601);
        assert_int_equal(sender.message.count, INPUT_FRAMES_MAX);
        assert_true(input_sender_advance(&sender, input_sender_next_send(&sender)));
    }
}

static void freeze_makes_no_backlog(void **state) {
    (void)state;
    InputSender sender = input_sender_make(60, 30, 0);
    assert_true(input_sender_advance(&sender, 0));
    assert_true(input_sender_advance(&sender, 3));
    assert_int_equal(newest(&sender), 2);
}

static void frames_are_kept_until_confirmed(void **state) {
    (void)state;
    InputSender sender = input_sender_make(60, 30, 0);
    for (uint32_t frame = 1; frame <= 1000; frame++) {
        input_sender_advance(&sender, (frame - 1) / 60.0);
        if (frame > 10) {
            input_sender_confirm(&sender, frame, (frame - 10) % SNAPSHOT_INPUT_MODULUS);
            input_sender_confirm(&sender, frame - 1, frame % SNAPSHOT_INPUT_MODULUS); // Stale.
            assert_int_equal(sender.message.first, frame - 9);
        }
    }
}

static void standing_confirmation_never_comes_to_mean_a_later_frame(void **state) {
    (void)state;
    InputSender sender = input_sender_make(60, 30, 0);
    for (uint32_t frame = 1; frame <= 400; frame++) {
        input_sender_advance(&sender, (frame - 1) / 60.0);
        input_sender_confirm(&sender, frame, 1);
        const uint32_t unconfirmed = frame - 1;
        assert_int_equal(sender.message.count,
                         unconfirmed < INPUT_FRAMES_MAX ? unconfirmed : INPUT_FRAMES_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_do_not_depend_on_how_often_it_is_called),
        cmocka_unit_test(freeze_makes_no_backlog),
        cmocka_unit_test(frames_are_kept_until_confirmed),
        cmocka_unit_test(standing_confirmation_never_comes_to_mean_a_later_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
