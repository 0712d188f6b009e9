#include "shared/motion/drive_codec.h"

enum { WORD_COUNT = 5, STATE_NUMBER_COUNT = 11 };

#define STATE_NUMBER_MAX 1e7F

typedef struct {
    float *at[STATE_NUMBER_COUNT];
} StateNumbers;

static StateNumbers numbers_of(DriveState *state) {
    return (StateNumbers){{&state->velocity.x, &state->velocity.y, &state->spin, &state->normal.x,
                           &state->normal.y, &state->carry.x, &state->carry.y, &state->left_at.x,
                           &state->left_at.y, &state->coyote, &state->buffer}};
}

void drive_encode(const Drive *drive, const DriveState *state, Writer *writer) {
    writer_array(writer, WORD_COUNT + STATE_NUMBER_COUNT + DRIVE_OPTION_COUNT);
    writer_uint(writer, drive->kind);
    writer_uint(writer, state->ground);
    writer_bool(writer, state->walking);
    writer_bool(writer, state->rising);
    writer_bool(writer, state->held);
    DriveState copy = *state;
    const StateNumbers numbers = numbers_of(&copy);
    for (int i = 0; i < STATE_NUMBER_COUNT; i++) {
        writer_number(writer, *numbers.at[i]);
    }
    for (int i = 0; i < DRIVE_OPTION_COUNT; i++) {
        writer_number(writer, drive_option(drive, &DRIVE_OPTIONS[i]));
    }
}

void drive_decode(Reader *reader, Drive *drive, DriveState *state) {
    Reader values = reader_array(reader);
    *drive = (Drive){.kind = (DriveKind)reader_int(&values, 0, DRIVE_KIND_COUNT - 1)};
    state->ground = reader_uint32(&values);
    state->walking = reader_bool(&values);
    state->rising = reader_bool(&values);
    state->held = reader_bool(&values);
    const StateNumbers numbers = numbers_of(state);
    for (int i = 0; i < STATE_NUMBER_COUNT; i++) {
        *numbers.at[i] = reader_float(&values);
        *reader->failed |= fabsf(*numbers.at[i]) > STATE_NUMBER_MAX;
    }
    for (int i = 0; i < DRIVE_OPTION_COUNT; i++) {
        drive_set_option(drive, &DRIVE_OPTIONS[i], reader_float(&values));
    }
    Error error;
    *reader->failed |= values.left > 0 || drive_check(drive, &error) != STATUS_OK;
}
