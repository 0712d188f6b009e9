// The actions that have no parts.
#include "server/sim/action.h"

#include <string.h>

#include "server/sim/action_parts.h"
#include "server/sim/state.h"

Status action_allocate(ActionKind kind, int64_t duration, uint32_t count, size_t item_size,
                       Action **out, Error *error) {
    const size_t bytes = sizeof(Action) + count * item_size;
    Action *action = calloc(1, bytes);
    *out = action;
    if (!action) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for an action");
    }
    *action = (Action){.kind = kind,
                       .holds = 1,
                       .duration = duration,
                       .weight = 1,
                       .depth = 1,
                       .bytes = (uint32_t)bytes,
                       .count = count,
                       .items = action + 1};
    return STATUS_OK;
}

Action *action_retain(Action *action) {
    action->holds++;
    return action;
}

static void release_arguments(const ActionCall *call) {
    if (call->release && call->arguments) {
        call->release(call->context, call->arguments);
    }
}

void action_release(Action *action) {
    if (!action || --action->holds > 0) {
        return;
    }
    for (uint32_t i = 0; action_has_parts(action) && i < action->count; i++) {
        action_release(action->parts[i].action);
    }
    if (action->kind == ACTION_CALL) {
        release_arguments(&action->call);
    }
    free(action);
}

double action_seconds(const Action *action) {
    return action->duration == ACTION_ENDLESS ? (double)INFINITY
                                              : (double)action->duration / MICROSECONDS_PER_SECOND;
}

size_t action_bytes(const Action *action) {
    return action->bytes + action->part_bytes;
}

static int64_t to_microseconds(double seconds) {
    return llround(seconds * MICROSECONDS_PER_SECOND);
}

static Status make_timed(ActionKind kind, double seconds, uint32_t count, size_t item_size,
                         Action **out, Error *error) {
    *out = NULL;
    if (node_check_range("the time in seconds", seconds, ACTION_SECONDS_MAX, error) != STATUS_OK) {
        return STATUS_INVALID;
    }
    return action_allocate(kind, to_microseconds(seconds), count, item_size, out, error);
}

// Replaces `*action` with what the options make of it.
static Status apply_options(Action **action, ActionOptions options, Error *error) {
    REQUIRE(options.easing < EASING_COUNT);
    (*action)->easing = options.easing;
    if (options.delay == 0) {
        return STATUS_OK;
    }
    Action *parts[] = {NULL, *action};
    *action = NULL;
    Status status = node_check_range("delay", options.delay, ACTION_SECONDS_MAX, error);
    if (status == STATUS_OK) {
        status = action_wait(options.delay, &parts[0], error);
    }
    if (status == STATUS_OK) {
        status = action_sequence(parts, 2, action, error);
    }
    action_release(parts[0]);
    action_release(parts[1]);
    return status;
}

static Status make_tween(ActionKind kind, const ActionTarget *targets, uint32_t count,
                         double seconds, ActionOptions options, Action **out, Error *error) {
    *out = NULL;
    double values[NUMBER_COUNT] = {0};
    FieldSet fields = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (node_check_number(targets[i].field, targets[i].value, error) != STATUS_OK) {
            return STATUS_INVALID;
        }
        values[targets[i].field] = targets[i].value;
        if (kind == ACTION_TWEEN || targets[i].value != 0) {
            fields |= FIELD_OF_NUMBER(targets[i].field);
        }
    }
    const uint32_t distinct = (uint32_t)__builtin_popcountll(fields);
    const Status status = make_timed(kind, seconds, distinct, sizeof *targets, out, error);
    if (status != STATUS_OK) {
        return status;
    }
    Action *action = *out;
    action->fields = fields;
    for (NumberField field = 0; field < NUMBER_COUNT; field++) {
        if (fields & FIELD_OF_NUMBER(field)) {
            action->targets[action->memory++] = (ActionTarget){field, values[field]};
        }
    }
    return apply_options(out, options, error);
}

Status action_tween(const ActionTarget *targets, uint32_t count, double seconds,
                    ActionOptions options, Action **out, Error *error) {
    return make_tween(ACTION_TWEEN, targets, count, seconds, options, out, error);
}

Status action_move_by(double x, double y, double seconds, ActionOptions options, Action **out,
                      Error *error) {
    const ActionTarget targets[] = {{NUMBER_X, x}, {NUMBER_Y, y}};
    return make_tween(ACTION_BY, targets, 2, seconds, options, out, error);
}

Status action_rotate_by(double angle, double seconds, ActionOptions options, Action **out,
                        Error *error) {
    const ActionTarget target = {NUMBER_ROTATION, angle};
    return make_tween(ACTION_BY, &target, 1, seconds, options, out, error);
}

static double distance_between(Vec2 a, Vec2 b) {
    return (double)vec2_length(vec2_subtract(b, a));
}

Status action_follow(const Vec2 *points, uint32_t count, double seconds, ActionOptions options,
                     Action **out, Error *error) {
    *out = NULL;
    if (count == 0 || count > ACTION_POINTS_MAX) {
        return error_set(error, STATUS_INVALID, "the path has %u points; give it 1 to %d", count,
                         ACTION_POINTS_MAX);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (node_check_number(NUMBER_X, (double)points[i].x, error) != STATUS_OK ||
            node_check_number(NUMBER_Y, (double)points[i].y, error) != STATUS_OK) {
            return error_prefix(error, STATUS_INVALID, "point %u of the path: ", i + 1);
        }
    }
    const Status status = make_timed(ACTION_FOLLOW, seconds, count, sizeof(Waypoint), out, error);
    if (status != STATUS_OK) {
        return status;
    }
    double distance = 0;
    for (uint32_t i = 0; i < count; i++) {
        distance += i ? distance_between(points[i - 1], points[i]) : 0;
        (*out)->waypoints[i] = (Waypoint){points[i], distance};
    }
    (*out)->fields = FIELDS_POSITION;
    (*out)->memory = 2;
    return apply_options(out, options, error);
}

Leg action_leg_at(const Action *follow, Vec2 origin, double share) {
    const Waypoint *points = follow->waypoints;
    const double approach = distance_between(origin, points[0].point);
    const double whole = approach + points[follow->count - 1].distance;
    if (whole == 0) {
        return (Leg){origin, points[0].point, 0, 1};
    }
    uint32_t low = 0;
    for (uint32_t high = follow->count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (approach + points[middle].distance <= share * whole) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (Leg){low ? points[low - 1].point : origin, points[low].point,
                 low ? (approach + points[low - 1].distance) / whole : 0,
                 (approach + points[low].distance) / whole};
}

Status action_animate(const ActionFrame *frames, uint32_t count, AnimateOptions options,
                      Action **out, Error *error) {
    *out = NULL;
    if (count == 0 || count > FLIPBOOK_FRAMES_MAX) {
        return error_set(error, STATUS_INVALID, "the animation has %u frames; give it 1 to %d",
                         count, FLIPBOOK_FRAMES_MAX);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (node_check_range("the seconds per frame", frames[i].seconds,
                             (double)ACTION_SECONDS_MAX / FLIPBOOK_FRAMES_MAX,
                             error) != STATUS_OK) {
            return STATUS_INVALID;
        }
    }
    const Status status = action_allocate(ACTION_ANIMATE, 0, count, sizeof(TimedFrame), out, error);
    if (status != STATUS_OK) {
        return status;
    }
    Action *action = *out;
    double seconds = 0; // Rounding the sum keeps six frames of 1/6 s to exactly a second.
    for (uint32_t i = 0; i < count; i++) {
        seconds += frames[i].seconds;
        action->duration = to_microseconds(seconds);
        action->frames[i] =
            (TimedFrame){frames[i].texture, {frames[i].width, frames[i].height}, action->duration};
    }
    action->fields = FIELD_OF_WORD(WORD_TEXTURE);
    action->resize = options.resize;
    action->restore = options.restore;
    action->memory = options.restore ? 3 : 0;
    return apply_options(out, (ActionOptions){.delay = options.delay}, error);
}

uint32_t action_frame_at(const Action *animate, int64_t time) {
    uint32_t low = 0;
    for (uint32_t high = animate->count - 1; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (animate->frames[middle].end <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Status action_wait(double seconds, Action **out, Error *error) {
    return make_timed(ACTION_WAIT, seconds, 0, 0, out, error);
}

Status action_call(ActionCall call, Action **out, Error *error) {
    const Status status = action_allocate(ACTION_CALL, 0, 0, 0, out, error);
    if (status == STATUS_OK) {
        (*out)->call = call;
    } else {
        release_arguments(&call);
    }
    return status;
}

Status action_custom(Handler handler, double seconds, Action **out, Error *error) {
    const Status status = make_timed(ACTION_CUSTOM, seconds, 0, 0, out, error);
    if (status == STATUS_OK) {
        (*out)->call.handler = handler;
    }
    return status;
}

Status action_sound(const char *name, float volume, Action **out, Error *error) {
    *out = NULL;
    const size_t size = strlen(name) + 1;
    if (size > NODE_NAME_BYTES_MAX + 1) {
        return error_set(error, STATUS_INVALID, "a sound's name may have %d bytes at most",
                         NODE_NAME_BYTES_MAX);
    }
    const Status status = action_allocate(ACTION_SOUND, 0, (uint32_t)size, 1, out, error);
    if (status == STATUS_OK) {
        memcpy((*out)->name, name, size);
        (*out)->volume = volume;
    }
    return status;
}

Status action_remove(Action **out, Error *error) {
    return action_allocate(ACTION_REMOVE, 0, 0, 0, out, error);
}
