#include "protocol/prediction.h"

#include "shared/motion/drive_codec.h"

#define NUMBER_MAX 1e9F
#define PHYSICS_SPEED_MAX 16.0F

enum { STATE_HEAD_VALUES = 4, STATE_NODE_VALUES = 7, MOVER_VALUES = 7, BODY_HEAD_VALUES = 15 };
enum { FOOTING_WALKING = 1, FOOTING_RISING = 2, FOOTING_HELD = 4 };
enum { IS_DYNAMIC = 1, FALLS = 2, ROTATES = 4, IS_PRECISE = 8 };

static void write_pair(Writer *writer, Vec2 pair) {
    writer_number(writer, pair.x);
    writer_number(writer, pair.y);
}

static float read_number(Reader *reader) {
    return reader_within(reader, -NUMBER_MAX, NUMBER_MAX);
}

static Vec2 read_pair(Reader *reader) {
    const float x = read_number(reader);
    return (Vec2){x, read_number(reader)};
}

static void write_motion(Writer *writer, PredictionPose pose, Vec2 velocity, float spin) {
    write_pair(writer, pose.position);
    writer_number(writer, pose.rotation);
    write_pair(writer, velocity);
    writer_number(writer, spin);
}

static void read_motion(Reader *reader, PredictionPose *pose, Vec2 *velocity, float *spin) {
    pose->position = read_pair(reader);
    pose->rotation = read_number(reader);
    *velocity = read_pair(reader);
    *spin = read_number(reader);
}

// States

static void write_footing(Writer *writer, const DriveState *drive) {
    writer_array(writer, 10);
    writer_uint(writer, drive->ground);
    writer_uint(writer, (drive->walking ? FOOTING_WALKING : 0U) |
                            (drive->rising ? FOOTING_RISING : 0U) |
                            (drive->held ? FOOTING_HELD : 0U));
    write_pair(writer, drive->normal);
    write_pair(writer, drive->carry);
    write_pair(writer, drive->left_at);
    writer_number(writer, drive->coyote);
    writer_number(writer, drive->buffer);
}

static void read_footing(Reader *reader, DriveState *drive) {
    Reader values = reader_array(reader);
    drive->ground = reader_uint32(&values);
    const uint32_t flags = reader_uint32(&values);
    drive->walking = flags & FOOTING_WALKING;
    drive->rising = flags & FOOTING_RISING;
    drive->held = flags & FOOTING_HELD;
    drive->normal = read_pair(&values);
    drive->carry = read_pair(&values);
    drive->left_at = read_pair(&values);
    drive->coyote = read_number(&values);
    drive->buffer = read_number(&values);
}

void prediction_write_state(Writer *writer, const PredictionState *state) {
    const uint32_t extras = state->mover_count > 0 ? 2 : state->has_footing;
    writer_array(writer, STATE_HEAD_VALUES + (state->node ? STATE_NODE_VALUES + extras : 0));
    writer_uint(writer, state->frame);
    if (state->has_spare) {
        writer_int(writer,
                   state->spare < -PREDICTION_SPARE_MAX ? -PREDICTION_SPARE_MAX : state->spare);
    } else {
        writer_nil(writer);
    }
    writer_bool(writer, state->is_still);
    writer_uint(writer, state->node);
    if (!state->node) {
        return;
    }
    writer_uint(writer, state->teleports);
    write_motion(writer, state->pose, state->drive.velocity, state->drive.spin);
    if (state->has_footing) {
        write_footing(writer, &state->drive);
    } else if (extras > 0) {
        writer_nil(writer);
    }
    if (state->mover_count > 0) {
        writer_array(writer, (size_t)state->mover_count * MOVER_VALUES);
    }
    for (uint32_t i = 0; i < state->mover_count; i++) {
        const PredictionMover *mover = &state->movers[i];
        writer_uint(writer, mover->owner);
        write_motion(writer, mover->pose, mover->velocity, mover->spin);
    }
}

void prediction_read_state(Reader *reader, PredictionState *out) {
    Reader values = reader_array(reader);
    *out = (PredictionState){.frame = (uint32_t)reader_int(&values, 0, INT32_MAX)};
    out->has_spare = !reader_skip_nil(&values);
    if (out->has_spare) {
        out->spare = (int32_t)reader_int(&values, -PREDICTION_SPARE_MAX, PREDICTION_SPARE_MAX);
    }
    out->is_still = reader_bool(&values);
    out->node = reader_uint32(&values);
    if (!out->node) {
        return;
    }
    out->teleports = reader_uint32(&values);
    read_motion(&values, &out->pose, &out->drive.velocity, &out->drive.spin);
    out->has_footing = values.left > 0 && !reader_skip_nil(&values);
    if (out->has_footing) {
        read_footing(&values, &out->drive);
    }
    if (values.left == 0) {
        return;
    }
    Reader movers = reader_array(&values);
    while (movers.left > 0 && out->mover_count < PREDICTION_MOVERS_MAX) {
        PredictionMover *mover = &out->movers[out->mover_count++];
        mover->owner = reader_uint32(&movers);
        read_motion(&movers, &mover->pose, &mover->velocity, &mover->spin);
    }
    *reader->failed |= movers.left > 0;
}

// Settings

void prediction_write_rules(Writer *writer, const PredictionRules *rules) {
    writer_uint(writer, rules->node);
    drive_encode(&rules->drive, &(DriveState){0}, writer);
    writer_uint(writer, rules->drive.stick);
    writer_uint(writer, rules->drive.button);
    write_pair(writer, rules->gravity);
    writer_number(writer, rules->physics_speed);
    writer_bool(writer, rules->has_body);
}

void prediction_read_rules(Reader *reader, PredictionRules *out) {
    out->node = (uint32_t)reader_int(reader, 1, UINT32_MAX);
    DriveState unused;
    drive_decode(reader, &out->drive, &unused);
    out->drive.stick = (uint32_t)reader_int(reader, 0, INPUT_STICKS_MAX - 1);
    out->drive.button = reader_uint32(reader);
    out->gravity = read_pair(reader);
    out->physics_speed = reader_within(reader, 0, PHYSICS_SPEED_MAX);
    out->has_body = reader_bool(reader);
}

void prediction_write_body(Writer *writer, const BodyOptions *body) {
    const BodySettings *settings = &body->settings;
    writer_array(writer, BODY_HEAD_VALUES + body->shape_count);
    writer_uint(writer, body->owner);
    write_pair(writer, body->position);
    writer_number(writer, body->rotation);
    writer_uint(writer, (settings->dynamic ? IS_DYNAMIC : 0U) |
                            (settings->affected_by_gravity ? FALLS : 0U) |
                            (settings->allows_rotation ? ROTATES : 0U) |
                            (settings->precise ? IS_PRECISE : 0U));
    writer_number(writer, settings->friction);
    writer_number(writer, settings->restitution);
    write_pair(writer, settings->one_way);
    writer_number(writer, settings->density);
    writer_number(writer, settings->linear_damping);
    writer_number(writer, settings->angular_damping);
    writer_number(writer, settings->max_speed > NUMBER_MAX ? -1 : settings->max_speed);
    writer_uint(writer, settings->category);
    writer_uint(writer, ~settings->collides);
}

Reader prediction_read_body(Reader *reader, BodyOptions *out) {
    Reader values = reader_array(reader);
    *out = (BodyOptions){.owner = (uint32_t)reader_int(&values, 1, UINT32_MAX)};
    BodySettings *settings = &out->settings;
    out->position = read_pair(&values);
    out->rotation = read_number(&values);
    const uint32_t flags = reader_uint32(&values);
    settings->dynamic = flags & IS_DYNAMIC;
    settings->affected_by_gravity = flags & FALLS;
    settings->allows_rotation = flags & ROTATES;
    settings->precise = flags & IS_PRECISE;
    settings->friction = read_number(&values);
    settings->restitution = read_number(&values);
    settings->one_way = read_pair(&values);
    settings->density = read_number(&values);
    settings->linear_damping = read_number(&values);
    settings->angular_damping = read_number(&values);
    const float max_speed = read_number(&values);
    settings->max_speed = max_speed < 0 ? INFINITY : max_speed;
    settings->category = reader_uint32(&values);
    settings->collides = ~reader_uint32(&values);
    return values;
}

void prediction_write_shape(Writer *writer, const Shape *shape) {
    const bool is_circle = shape->kind == SHAPE_CIRCLE, is_rect = shape->kind == SHAPE_RECT;
    writer_array(writer, is_circle ? 4 : is_rect ? 5 : 1 + 2 * shape->point_count);
    writer_uint(writer, shape->kind);
    if (is_circle) {
        write_pair(writer, shape->center);
        writer_number(writer, shape->radius);
    } else if (is_rect) {
        write_pair(writer, shape->center);
        write_pair(writer, shape->size);
    } else {
        for (uint32_t i = 0; i < shape->point_count; i++) {
            write_pair(writer, shape->points[i]);
        }
    }
}

Shape prediction_read_shape(Reader *shapes, Vec2 *points, uint32_t room) {
    Reader values = reader_array(shapes);
    Shape shape = {.kind = (ShapeKind)reader_int(&values, 0, SHAPE_LOOP), .points = points};
    if (shape.kind == SHAPE_CIRCLE) {
        shape.center = read_pair(&values);
        shape.radius = read_number(&values);
    } else if (shape.kind == SHAPE_RECT) {
        shape.center = read_pair(&values);
        shape.size = read_pair(&values);
    } else {
        while (values.left > 0 && shape.point_count < room) {
            points[shape.point_count++] = read_pair(&values);
        }
        *shapes->failed |= values.left > 0;
    }
    return shape;
}
