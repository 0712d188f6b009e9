#include "protocol/input_message.h"

#include "protocol/message.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

static const GameInfo EVERYTHING = {
    .stick_count = INPUT_STICKS_MAX, .button_count = INPUT_BUTTONS_MAX, .uses_pointer = true};
static const GameInfo SIMPLE = {.stick_count = 1, .button_count = 1};

static bool decode(const uint8_t *bytes, size_t size, const GameInfo *game, InputMessage *out) {
    Unpacker unpacker = {0};
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(&unpacker, bytes, size, &kind, &failed);
    input_message_decode(&reader, game, out);
    reader_free_unpacker(&unpacker);
    return !failed && kind == MESSAGE_INPUT;
}

static InputFrame random_frame(Random *random) {
    InputFrame frame;
    for (size_t i = 0; i < sizeof frame; i++) {
        ((uint8_t *)&frame)[i] = (uint8_t)random_next(random);
    }
    return input_message_confine(&frame, &EVERYTHING);
}

static void message_has_the_documented_bytes(void **state) {
    (void)state;
    const InputFrame right = {.sticks = {{127, 0}}};
    const InputFrame firing = {.sticks = {{127, 0}}, .buttons = 1};
    const InputMessage message = {
        .ack.newest = 9, .first = 20, .count = 4, .frames = {right, right, firing, right}};
    uint8_t bytes[MESSAGE_BYTES_MAX];
    const uint8_t expected[] = {0x96, 1, 0, 9, 0, 20, 0x96, 65, 127, 16, 1, 16, 0};
    assert_int_equal(input_message_encode(&message, bytes), sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);
}

static void holding_a_key_costs_the_same_however_long_it_is_unconfirmed(void **state) {
    (void)state;
    InputMessage message = {.first = 1, .count = INPUT_FRAMES_MAX};
    for (uint32_t i = 0; i < message.count; i++) {
        message.frames[i] = (InputFrame){.sticks = {{-127, 127}}};
    }
    uint8_t bytes[MESSAGE_BYTES_MAX];
    assert_in_range(input_message_encode(&message, bytes), 1, 13);
}

static void any_frames_come_back_and_only_the_oldest_are_left_out(void **state) {
    (void)state;
    Random random = {11};
    uint32_t shortened = 0;
    for (int round = 0; round < 500; round++) {
        InputMessage sent = {.ack = {.epoch = 1, .newest = round, .missing = UINT32_MAX},
                             .first = 1 + random_below(&random, 1U << 31),
                             .count = random_below(&random, INPUT_FRAMES_MAX + 1)};
        for (uint32_t i = 0; i < sent.count; i++) {
            const bool repeats = i > 0 && random_below(&random, 1 + round % 8) > 0;
            sent.frames[i] = repeats ? sent.frames[i - 1] : random_frame(&random);
        }
        uint8_t bytes[MESSAGE_BYTES_MAX];
        InputMessage read;
        assert_true(decode(bytes, input_message_encode(&sent, bytes), &EVERYTHING, &read));
        assert_int_equal(read.ack.newest, round);
        assert_int_equal(read.first + read.count, sent.first + sent.count);
        assert_true(read.count == sent.count || read.count >= 24);
        assert_memory_equal(read.frames, sent.frames + (sent.count - read.count),
                            read.count * sizeof(InputFrame));
        shortened += read.count < sent.count;
    }
    assert_in_range(shortened, 1, 200);
}

static void what_the_game_does_not_declare_is_refused(void **state) {
    (void)state;
    const struct {
        bool is_valid;
        size_t size;
        uint8_t bytes[16];
    } cases[] = {
        {true, 10, {0x96, 1, 0, 0, 0, 1, 0x93, 17, 127, 1}},
        {false, 9, {0x96, 1, 0, 0, 0, 1, 0x92, 2, 127}},            // A second stick.
        {false, 9, {0x96, 1, 0, 0, 0, 1, 0x92, 16, 2}},             // A second button.
        {false, 10, {0x96, 1, 0, 0, 0, 1, 0x93, 32, 1, 1}},         // A pointer.
        {false, 10, {0x96, 1, 0, 0, 0, 1, 0x92, 1, 0xCC, 128}},     // An axis of -128.
        {false, 8, {0x96, 1, 0, 0, 0, 1, 0x91, 1}},                 // A missing value.
        {false, 7, {0x96, 1, 0, 0, 0, 0, 0x90}},                    // Frame zero.
        {true, 10, {0x96, 1, 0, 0, 0, 1, 0x91, 0xCD, 0x17, 0xC0}},  // 96 frames...
        {false, 10, {0x96, 1, 0, 0, 0, 1, 0x91, 0xCD, 0x18, 0x00}}, // ...and 97.
        {false, 11, {0x96, 1, 0, 0, 0, 1, 0xDD, 0x7F, 0xFF, 0xFF, 0xFF}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        InputMessage read;
        assert_int_equal(decode(cases[i].bytes, cases[i].size, &SIMPLE, &read), cases[i].is_valid);
    }
}

static void confining_keeps_only_what_the_game_declares(void **state) {
    (void)state;
    const InputFrame wild = {.sticks = {{-128, 5}, {1, 1}}, .buttons = 7, .pointer = {3, 4}};
    const InputFrame confined = input_message_confine(&wild, &SIMPLE);
    const InputFrame expected = {.sticks = {{-127, 5}}, .buttons = 1};
    assert_memory_equal(&confined, &expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(message_has_the_documented_bytes),
        cmocka_unit_test(holding_a_key_costs_the_same_however_long_it_is_unconfirmed),
        cmocka_unit_test(any_frames_come_back_and_only_the_oldest_are_left_out),
        cmocka_unit_test(what_the_game_does_not_declare_is_refused),
        cmocka_unit_test(confining_keeps_only_what_the_game_declares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
