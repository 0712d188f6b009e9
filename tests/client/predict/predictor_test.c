// The predictor alone, given messages that are made here.
#include "client/predict/predictor.h"

#include <math.h>

#include "protocol/prediction.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

enum { HERO = 5, WALL = 9, FRAMES = 10 };

typedef struct {
    uint8_t bytes[PREDICTION_SETTING_BYTES_MAX];
    size_t size;
} Bytes;

typedef struct {
    Predictor *predictor;
    Pace pace;
} Client;

// A ball of radius 10, and to the right of it a column of boxes whose near side is at x = 40.
static Bytes make_setting(uint32_t boxes) {
    Bytes out;
    Writer writer = writer_into(out.bytes, sizeof out.bytes);
    writer_array(&writer, PREDICTION_RULES_VALUES + 2);
    prediction_write_rules(&writer, &(PredictionRules){.node = HERO,
                                                       .drive = drive_default(DRIVE_TOP_DOWN),
                                                       .physics_speed = 1,
                                                       .has_body = true});
    BodyOptions body = world_default_body();
    body.owner = HERO;
    body.shape_count = 1;
    prediction_write_body(&writer, &body);
    prediction_write_shape(&writer, &(Shape){.kind = SHAPE_CIRCLE, .radius = 10});
    body.owner = WALL;
    body.shape_count = boxes;
    prediction_write_body(&writer, &body);
    for (uint32_t i = 0; i < boxes; i++) {
        prediction_write_shape(
            &writer,
            &(Shape){.kind = SHAPE_RECT, .center = {50.5F, (float)i * 20.5F}, .size = {21, 20.5F}});
    }
    assert_false(writer.failed);
    out.size = writer.size;
    return out;
}

static Bytes make_state(void) {
    Bytes out;
    Writer writer = writer_into(out.bytes, sizeof out.bytes);
    prediction_write_state(
        &writer, &(PredictionState){.node = HERO,
                                    .has_spare = true,
                                    .drive.velocity = {0.5F, 0},
                                    .has_footing = true,
                                    .mover_count = 1,
                                    .movers = {{.owner = WALL, .velocity = {0, 0.001F}}}});
    out.size = writer.size;
    return out;
}

static void send_part(Client *client, const Bytes *setting, uint32_t serial, size_t part) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    const size_t start = part * PREDICTION_PART_BYTES, left = setting->size - start;
    writer_array(&writer, 5);
    writer_uint(&writer, PREDICTION_MESSAGE_SETTING);
    writer_uint(&writer, serial);
    writer_uint(&writer, setting->size);
    writer_uint(&writer, part);
    writer_binary(&writer, setting->bytes + start,
                  left < PREDICTION_PART_BYTES ? left : PREDICTION_PART_BYTES);
    assert_true(predictor_receive(client->predictor, &client->pace, bytes, writer.size));
}

// It has held right for FRAMES frames since the state, which would take it 50 points.
static Client make_client(const Bytes *state) {
    Client client = {predictor_create(), {.tick_rate = 60}};
    assert_that(client.predictor);
    for (int i = 0; i < FRAMES; i++) {
        pace_add_frame(&client.pace, &(InputFrame){.sticks = {{127, 0}}});
    }
    Unpacker unpacker = {0};
    predictor_receive_rider(client.predictor, &unpacker, &client.pace, 1,
                            (SnapshotRider){state->bytes, state->size});
    reader_free_unpacker(&unpacker);
    return client;
}

// The picture has a teleport that the state lacks, so nothing is blended.
static float drawn_x(Client *client) {
    const PictureNode root = {.appearance = appearance_default(), .parent = PICTURE_NO_PARENT};
    PictureNode hero = {.appearance = appearance_default()};
    hero.appearance.words[WORD_ID] = HERO;
    hero.appearance.words[WORD_TELEPORTS] = 1;
    const PictureNode *nodes[] = {&root, &hero};
    const Picture picture = predictor_apply(client->predictor, &client->pace,
                                            (Picture){.nodes = nodes, .count = 2, .tick_rate = 60});
    assert_ptr_equal(picture.nodes[0], &root);
    return picture.nodes[1]->appearance.numbers[NUMBER_X];
}

static void setting_is_used_once_all_its_parts_have_come_in_any_order(void **unused) {
    (void)unused;
    const Bytes setting = make_setting(100), older = make_setting(0), state = make_state();
    assert_in_range(setting.size, PREDICTION_PART_BYTES + 1, 2 * PREDICTION_PART_BYTES);
    Client client = make_client(&state);
    send_part(&client, &setting, 2, 1);
    send_part(&client, &setting, 2, 1);
    send_part(&client, &older, 1, 0);
    assert_int_equal(client.pace.setting, 0);
    assert_near(drawn_x(&client), 0, 0);
    send_part(&client, &setting, 2, 0);
    assert_int_equal(client.pace.setting, 2);
    assert_near(drawn_x(&client), 30, 0.3);
    assert_int_equal(predictor_stats(client.predictor).bad_messages, 0);
    predictor_destroy(client.predictor);
}

static void damaged_messages_are_refused_or_give_a_finite_place(void **unused) {
    (void)unused;
    Random random = {11};
    uint64_t refused = 0, predicted = 0;
    for (int round = 0; round < 1500; round++) {
        Bytes setting = make_setting(3), state = make_state();
        Bytes *victim = round % 2 ? &setting : &state;
        for (int i = 0; i <= round % 3; i++) {
            victim->bytes[random_below(&random, (uint32_t)victim->size)] =
                (uint8_t)random_below(&random, 256);
        }
        victim->size -= round % 50 < 2;
        Client client = make_client(&state);
        send_part(&client, &setting, 1, 0);
        assert_true(isfinite(drawn_x(&client)));
        refused += predictor_stats(client.predictor).bad_messages;
        predicted += predictor_stats(client.predictor).node == HERO;
        predictor_destroy(client.predictor);
    }
    assert_true(refused > 100 && predicted > 100);
}

// The server hears of each frame `lag` frames after it would have needed it at a shift of zero.
static double settled_shift(Pace *pace, double lag) {
    for (int i = 0; i < 900; i++) {
        pace_add_frame(pace, &(InputFrame){0});
        pace_advance(pace, 1.0 / 60);
        if (pace->newest > 20 && i % 2) {
            const uint32_t frame = pace->newest - 20;
            pace_note(pace, frame + 100, frame,
                      (int32_t)floor((double)pace->shifts[frame % PACE_FRAMES] - lag));
        }
    }
    return pace->shift;
}

static void clock_settles_with_a_frame_to_spare_and_follows_the_link(void **unused) {
    (void)unused;
    Pace pace = {.tick_rate = 60};
    assert_near(settled_shift(&pace, 5.3), 6.8, 0.55);
    assert_near(settled_shift(&pace, -2.5), -1, 0.55);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(setting_is_used_once_all_its_parts_have_come_in_any_order),
        cmocka_unit_test(damaged_messages_are_refused_or_give_a_finite_place),
        cmocka_unit_test(clock_settles_with_a_frame_to_spare_and_follows_the_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
