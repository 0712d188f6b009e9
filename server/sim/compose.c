// The part of action.h that makes actions from other actions.
#include <string.h>

#include "server/sim/action_parts.h"
#include "server/sim/state.h"

#define DURATION_MAX ((int64_t)ACTION_SECONDS_MAX * MICROSECONDS_PER_SECOND)

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static Status refuse_duration(Error *error) {
    return error_set(error, STATUS_INVALID,
                     "the action would last over %d seconds; use action.forever",
                     ACTION_SECONDS_MAX);
}

static Status check_parts(Action *const *parts, uint32_t count, Error *error) {
    uint64_t weight = 1;
    for (uint32_t i = 0; i < count; i++) {
        weight += parts[i]->weight;
        if (parts[i]->depth >= ACTION_DEPTH_MAX) {
            return error_set(error, STATUS_FULL,
                             "actions may be nested %d deep at most; put the steps in one list",
                             ACTION_DEPTH_MAX);
        }
    }
    if (weight > ACTION_PARTS_MAX) {
        return error_set(error, STATUS_FULL,
                         "an action may have %d parts at most; repeat them with action.times",
                         ACTION_PARTS_MAX);
    }
    return STATUS_OK;
}

static void add_part(Action *whole, uint32_t index, Action *part) {
    const bool in_turn = whole->kind == ACTION_SEQUENCE;
    const int64_t start = in_turn ? whole->duration : 0;
    const int64_t end = start + part->duration;
    whole->parts[index] = (Part){action_retain(part), start};
    whole->duration = larger(whole->duration, end < ACTION_ENDLESS ? end : ACTION_ENDLESS);
    whole->memory =
        in_turn ? (uint32_t)larger(whole->memory, part->memory) : whole->memory + part->memory;
    whole->depth = (uint32_t)larger(whole->depth, part->depth + 1);
    whole->weight += part->weight;
    whole->part_bytes += part->bytes + part->part_bytes;
    whole->fields |= part->fields;
}

static Status compose(ActionKind kind, Action *const *parts, uint32_t count, Action **out,
                      Error *error) {
    *out = NULL;
    Action *whole = NULL;
    Status status = check_parts(parts, count, error);
    if (status == STATUS_OK) {
        status = action_allocate(kind, 0, count, sizeof(Part), &whole, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    bool too_long = false;
    for (uint32_t i = 0; i < count; i++) {
        add_part(whole, i, parts[i]);
        too_long |= whole->duration > DURATION_MAX && whole->duration != ACTION_ENDLESS;
    }
    if (too_long) {
        action_release(whole);
        return refuse_duration(error);
    }
    *out = whole;
    return STATUS_OK;
}

Status action_sequence(Action *const *parts, uint32_t count, Action **out, Error *error) {
    return compose(ACTION_SEQUENCE, parts, count, out, error);
}

Status action_group(Action *const *parts, uint32_t count, Action **out, Error *error) {
    return compose(ACTION_GROUP, parts, count, out, error);
}

uint32_t action_part_at(const Action *sequence, int64_t time) {
    uint32_t low = 0;
    for (uint32_t high = sequence->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const Part *part = &sequence->parts[middle];
        if (part->start + part->action->duration <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Status repeat(int64_t repeats, int64_t duration, Action *part, Action **out, Error *error) {
    const Status status = compose(ACTION_REPEAT, &part, 1, out, error);
    if (status == STATUS_OK) {
        (*out)->repeats = repeats;
        (*out)->duration = duration;
    }
    return status;
}

Status action_times(int64_t count, Action *part, Action **out, Error *error) {
    *out = NULL;
    if (node_check_range("the number of times", (double)count, INT32_MAX, error) != STATUS_OK) {
        return STATUS_INVALID;
    }
    if (count == 0) {
        return action_wait(0, out, error);
    }
    if (part->duration == ACTION_ENDLESS) {
        return repeat(1, ACTION_ENDLESS, part, out, error);
    }
    if (part->duration > DURATION_MAX / count) {
        return refuse_duration(error);
    }
    return repeat(count, count * part->duration, part, out, error);
}

Status action_forever(Action *part, Action **out, Error *error) {
    *out = NULL;
    if (part->duration == 0) {
        return error_set(error, STATUS_INVALID,
                         "forever needs an action that takes time, or the tick would never end; "
                         "add an action.wait");
    }
    return repeat(ACTION_ENDLESS, ACTION_ENDLESS, part, out, error);
}

// The curve that plays this one backwards. The two-part curves are their own mirror images.
static Easing mirrored(Easing easing) {
    enum { FORMS = EASING_IN_BACK - EASING_IN };
    if (easing == EASING_LINEAR) {
        return easing;
    }
    const uint32_t form = EASING_IN + (easing - EASING_IN) % FORMS;
    return form == EASING_IN ? easing + 1 : form == EASING_OUT ? easing - 1 : easing;
}

static Status reverse_leaf(const Action *action, Action **out, Error *error) {
    const size_t item_size = action->count ? (action->bytes - sizeof *action) / action->count : 0;
    const Status status = action_allocate(action->kind, 0, action->count, item_size, out, error);
    if (status != STATUS_OK) {
        return status;
    }
    Action *copy = *out;
    memcpy(copy, action, action->bytes);
    copy->holds = 1;
    copy->items = copy + 1;
    copy->easing = mirrored(action->easing);
    copy->backwards = action->kind == ACTION_CUSTOM && !action->backwards;
    for (uint32_t i = 0; i < action->count; i++) {
        if (action->kind == ACTION_BY) {
            copy->targets[i].value = -action->targets[i].value;
        } else {
            const uint32_t source = action->count - 1 - i;
            copy->frames[i] = action->frames[source];
            copy->frames[i].end = action->duration - (source ? action->frames[source - 1].end : 0);
        }
    }
    return STATUS_OK;
}

// The parts of a group begin together, so played backwards they end together.
static Status reverse_part(const Action *whole, Action *part, Action **out, Error *error) {
    const int64_t slack = whole->duration - part->duration;
    if (whole->kind != ACTION_GROUP || whole->duration == ACTION_ENDLESS || slack == 0) {
        return action_reversed(part, out, error);
    }
    Action *padded[2] = {0};
    Status status = action_allocate(ACTION_WAIT, slack, 0, 0, &padded[0], error);
    if (status == STATUS_OK) {
        status = action_reversed(part, &padded[1], error);
    }
    if (status == STATUS_OK) {
        status = action_sequence(padded, 2, out, error);
    }
    action_release(padded[0]);
    action_release(padded[1]);
    return status;
}

static Status reverse_parts(const Action *action, Action **out, Error *error) {
    Action **parts = calloc((size_t)action->count + 1, sizeof *parts);
    if (!parts) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for an action");
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < action->count && status == STATUS_OK; i++) {
        const uint32_t source = action->kind == ACTION_SEQUENCE ? action->count - 1 - i : i;
        status = reverse_part(action, action->parts[source].action, &parts[i], error);
    }
    if (status == STATUS_OK) {
        status = compose(action->kind, parts, action->count, out, error);
    }
    if (status == STATUS_OK && action->kind == ACTION_REPEAT) {
        (*out)->repeats = action->repeats;
        (*out)->duration = action->duration;
    }
    for (uint32_t i = 0; i < action->count; i++) {
        action_release(parts[i]);
    }
    free(parts);
    return status;
}

Status action_reversed(Action *action, Action **out, Error *error) {
    *out = NULL;
    switch (action->kind) {
    case ACTION_TWEEN:
    case ACTION_FOLLOW:
        return error_set(error, STATUS_INVALID,
                         "an action with an absolute target cannot be reversed; use move_by or "
                         "rotate_by, or write the way back as an action of its own");
    case ACTION_BY:
    case ACTION_ANIMATE:
    case ACTION_CUSTOM:
        return reverse_leaf(action, out, error);
    case ACTION_SEQUENCE:
    case ACTION_GROUP:
    case ACTION_REPEAT:
        return reverse_parts(action, out, error);
    default:
        *out = action_retain(action);
        return STATUS_OK;
    }
}
