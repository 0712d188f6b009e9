// Plays the stretch of an action that lies between two moments. Each step starts at a time that
// follows from the durations before it, so time left over by one is never lost to the next.
#include "server/sim/action_parts.h"
#include "server/sim/state.h"

typedef struct {
    Scene *scene;
    Run *run;
    Node *node;
    int64_t from; // Everything up to and including this microsecond has been played.
    int64_t to;
    int64_t wake; // The next microsecond at which a step has work.
    uint32_t steps;
    Status status;
    Error *error;
} Playhead;

// One action, at its place in the run.
typedef struct {
    const Action *action;
    double *memory;
    int64_t start;
    int64_t elapsed; // No more than its duration.
    bool begins;
    bool ends;
} Step;

static void play(Playhead *head, const Action *action, int64_t start, double *memory);

static bool goes_on(const Playhead *head) {
    return head->status == STATUS_OK && !head->run->cancelled;
}

static void wake_at(Playhead *head, int64_t time) {
    head->wake = time < head->wake ? time : head->wake;
}

static double progress(const Step *step) {
    if (step->ends) {
        return 1;
    }
    const double share = (double)step->elapsed / (double)step->action->duration;
    return easing_apply(step->action->easing, share);
}

// A move that takes no time is a jump, which would hit like a wall of infinite speed.
static void move_bodies(Playhead *head, const Step *step, FieldSet fields) {
    if (head->node->body || head->node->bodies_below) {
        const Follow how = step->action->duration ? FOLLOW_CARRY : FOLLOW_PLACE;
        head->status = body_follow(head->scene, head->node, fields, how, head->error);
    }
}

static void finish_change(Playhead *head, const Step *step, FieldSet fields) {
    if (step->ends && fields) {
        state_mark(head->scene, head->node, fields);
        head->scene->changes.items[head->node->change].arrived |= (uint32_t)fields;
    }
    if (step->action->duration == 0 &&
        (fields & (FIELD_OF_NUMBER(NUMBER_X) | FIELD_OF_NUMBER(NUMBER_Y)))) {
        state_count_teleport(head->scene, head->node);
    }
    move_bodies(head, step, fields);
}

// Where a step with an absolute target starts from. What `_by` actions added earlier in a run's
// first tick belongs to the same stretch of time, so it stays on top.
static double begin_field(Playhead *head, const Step *step, NumberField field) {
    Run *run = head->run;
    const double value = (double)head->node->appearance.numbers[field];
    run->lost &= ~FIELD_OF_NUMBER(field);
    if (field >= (NumberField)ADDITIVE_FIELDS) {
        return value;
    }
    if (step->start > 0 || step->action->duration == 0) {
        run->shift[field] = 0;
    }
    return value - run->shift[field];
}

static void set_field(Playhead *head, NumberField field, double value) {
    if (value < 0 && (field == NUMBER_WIDTH || field == NUMBER_HEIGHT)) {
        value = 0; // An easing has overshot.
    }
    if (!(head->run->lost & FIELD_OF_NUMBER(field))) {
        const double shift = field < (NumberField)ADDITIVE_FIELDS ? head->run->shift[field] : 0;
        state_store(head->scene, head->node, field, value + shift);
    }
}

// Earlier tweens give up these fields for good, so nothing jumps back if this one ends first.
static void take_fields(Playhead *head, const Step *step) {
    const FieldSet fields = step->action->fields & ~head->run->lost;
    for (Run *earlier = head->node->runs; earlier != head->run; earlier = earlier->next_on_node) {
        earlier->lost |= fields;
        head->scene->work++;
    }
    finish_change(head, step, fields);
}

static double blend(double from, double to, double share) {
    return share == 1 ? to : from + (to - from) * share;
}

static void play_tween(Playhead *head, const Step *step) {
    const double share = progress(step);
    for (uint32_t i = 0; i < step->action->count; i++) {
        const ActionTarget *target = &step->action->targets[i];
        if (step->begins) {
            step->memory[i] = begin_field(head, step, target->field);
        }
        set_field(head, target->field, blend(step->memory[i], target->value, share));
    }
    take_fields(head, step);
}

static void play_follow(Playhead *head, const Step *step) {
    if (step->begins) {
        step->memory[0] = begin_field(head, step, NUMBER_X);
        step->memory[1] = begin_field(head, step, NUMBER_Y);
    }
    const double share = progress(step);
    const Vec2 origin = {(float)step->memory[0], (float)step->memory[1]};
    const Leg leg = action_leg_at(step->action, origin, share);
    const double along = leg.end > leg.start ? (share - leg.start) / (leg.end - leg.start) : 1;
    set_field(head, NUMBER_X, blend((double)leg.from.x, (double)leg.to.x, along));
    set_field(head, NUMBER_Y, blend((double)leg.from.y, (double)leg.to.y, along));
    take_fields(head, step);
}

static void add_to_field(Playhead *head, const Step *step, NumberField field, double amount) {
    Node *node = head->node;
    const float *stored = &node->appearance.numbers[field];
    const double exact = (double)*stored + (double)node->carry[field] + amount;
    state_store(head->scene, node, field, exact);
    node->carry[field] = fabs(exact) < (double)NUMBER_LIMIT ? (float)(exact - (double)*stored) : 0;
    for (Run *run = node->runs; run; run = run->next_on_node) {
        head->scene->work++;
        if (run != head->run || step->action->duration > 0) {
            run->shift[field] += amount;
        }
    }
}

// Amounts lie on a grid of 2^-24, where sums are exact: out and back again ends where it began.
static void play_by(Playhead *head, const Step *step) {
    const double share = progress(step);
    for (uint32_t i = 0; i < step->action->count; i++) {
        const ActionTarget *target = &step->action->targets[i];
        const double done = (double)llrint(target->value * share * 0x1p24) * 0x1p-24;
        add_to_field(head, step, target->field, done - (step->begins ? 0 : step->memory[i]));
        step->memory[i] = done;
    }
    finish_change(head, step, step->action->fields);
}

static void show(Playhead *head, uint32_t texture, const Vec2 *size) {
    state_store_word(head->scene, head->node, WORD_TEXTURE, texture);
    if (size) {
        state_store(head->scene, head->node, NUMBER_WIDTH, (double)size->x);
        state_store(head->scene, head->node, NUMBER_HEIGHT, (double)size->y);
    }
}

static void play_animate(Playhead *head, const Step *step) {
    const Action *action = step->action;
    const Vec2 size = state_pair(head->node, NUMBER_WIDTH);
    const bool sizeless = size.x == 0 && size.y == 0;
    if (step->begins && action->restore) {
        step->memory[0] = head->node->appearance.words[WORD_TEXTURE];
        step->memory[1] = (double)size.x;
        step->memory[2] = (double)size.y;
    }
    if (step->ends && action->restore) {
        const Vec2 before = {(float)step->memory[1], (float)step->memory[2]};
        const bool had_none = before.x == 0 && before.y == 0;
        show(head, (uint32_t)step->memory[0], action->resize || had_none ? &before : NULL);
        return;
    }
    const TimedFrame *frame = &action->frames[action_frame_at(action, step->elapsed)];
    const bool bare = sizeless && head->node->appearance.words[WORD_TEXTURE] == 0;
    show(head, frame->texture, action->resize || bare ? &frame->size : NULL);
    if (!step->ends) {
        wake_at(head, step->start + frame->end);
    }
}

static void play_handler(Playhead *head, const Step *step) {
    const SceneHooks *hooks = &head->scene->options.hooks;
    const Action *action = step->action;
    const NodeId node = head->node ? head->node->id : 0;
    if (action->kind == ACTION_CALL && hooks->call) {
        head->status = hooks->call(hooks->context, action->call.handler, node,
                                   action->call.arguments, head->error);
    } else if (action->kind == ACTION_CUSTOM && hooks->custom) {
        const int64_t time = action->backwards ? action->duration - step->elapsed : step->elapsed;
        head->status = hooks->custom(hooks->context, action->call.handler, node,
                                     (double)time / MICROSECONDS_PER_SECOND, head->error);
    } else if (action->kind == ACTION_SOUND && hooks->sound) {
        head->status =
            hooks->sound(hooks->context, action->name, action->volume, node, head->error);
    }
}

static void play_sequence(Playhead *head, const Step *step) {
    const Action *action = step->action;
    for (uint32_t i = action_part_at(action, head->from - step->start);
         i < action->count && action->parts[i].start <= step->elapsed && goes_on(head); i++) {
        play(head, action->parts[i].action, step->start + action->parts[i].start, step->memory);
    }
}

static void play_group(Playhead *head, const Step *step) {
    double *memory = step->memory;
    for (uint32_t i = 0; i < step->action->count && goes_on(head); i++) {
        const Action *part = step->action->parts[i].action;
        if (head->from < step->start + part->duration) {
            play(head, part, step->start, memory);
        }
        memory += part->memory;
    }
}

static void play_repeat(Playhead *head, const Step *step) {
    const Action *part = step->action->parts[0].action;
    int64_t pass = step->begins ? 0 : (head->from - step->start) / part->duration;
    for (; pass < step->action->repeats && pass * part->duration <= step->elapsed && goes_on(head);
         pass++) {
        play(head, part, step->start + pass * part->duration, step->memory);
    }
}

static void play_step(Playhead *head, const Step *step) {
    switch (step->action->kind) {
    case ACTION_WAIT:
        break;
    case ACTION_TWEEN:
        play_tween(head, step);
        break;
    case ACTION_BY:
        play_by(head, step);
        break;
    case ACTION_FOLLOW:
        play_follow(head, step);
        break;
    case ACTION_ANIMATE:
        play_animate(head, step);
        break;
    case ACTION_CALL:
    case ACTION_CUSTOM:
    case ACTION_SOUND:
        play_handler(head, step);
        break;
    case ACTION_REMOVE:
        node_remove(head->scene, head->node->id);
        break;
    case ACTION_SEQUENCE:
        play_sequence(head, step);
        break;
    case ACTION_GROUP:
        play_group(head, step);
        break;
    case ACTION_REPEAT:
        play_repeat(head, step);
        break;
    }
}

// The action has started by `to`, and was not over at `from`.
static void play(Playhead *head, const Action *action, int64_t start, double *memory) {
    const int64_t end = start + action->duration;
    const Step step = {.action = action,
                       .memory = memory,
                       .start = start,
                       .elapsed = (head->to < end ? head->to : end) - start,
                       .begins = head->from < start,
                       .ends = head->to >= end};
    if (step.begins && ++head->steps > RUNNER_STEPS_PER_TICK_MAX) {
        head->status = error_set(head->error, STATUS_FULL,
                                 "actions began over %d steps in one tick; give the ones that "
                                 "repeat more time",
                                 RUNNER_STEPS_PER_TICK_MAX);
        return;
    }
    if (++head->scene->work > head->scene->action_work_ends) {
        head->status = error_set(head->error, STATUS_FULL,
                                 "actions did over %d units of work in one tick; run fewer on one "
                                 "node, and on nodes that have many bodies below them",
                                 RUNNER_WORK_PER_TICK_MAX);
        return;
    }
    play_step(head, &step);
    if (!step.ends && !action_has_parts(action) && action->kind != ACTION_ANIMATE) {
        wake_at(head, action->kind == ACTION_WAIT ? end : 0);
    }
}

Status playback_advance(Scene *scene, Run *run, uint32_t *steps, Error *error) {
    // Rounding up lets a duration of 1/60 s, kept as 16,667 microseconds, take one tick and not
    // two.
    const int64_t rate = scene->options.tick_rate;
    Playhead head = {.scene = scene,
                     .run = run,
                     .node = run->node,
                     .from = run->played,
                     .to = (run->clock + rate - 1) / rate,
                     .wake = INT64_MAX / GAME_TICK_RATE_MAX,
                     .steps = *steps,
                     .error = error};
    play(&head, run->action, 0, run->memory);
    run->played = head.to;
    run->wake = (head.wake - 1) * rate + 1;
    *steps = head.steps;
    return head.status;
}
