#include "tests/server/sim/fixture.h"

#include <stdlib.h>

static Status log_call(Fixture *f, Call entry) {
    entry.tick = scene_tick(f->scene);
    if (f->call_count < COUNT_OF(f->calls)) {
        f->calls[f->call_count] = entry;
    }
    f->call_count++;
    return f->react ? f->react(f, &entry) : STATUS_OK;
}

static Status on_call(void *f, Handler handler, NodeId node, Reference arguments, Error *error) {
    (void)error;
    return log_call(f, (Call){.handler = handler, .node = node, .other = arguments});
}

static Status on_custom(void *f, Handler handler, NodeId node, double elapsed, Error *error) {
    (void)error;
    return log_call(f, (Call){.handler = handler, .node = node, .elapsed = elapsed});
}

static Status on_sound(void *f, const char *name, float volume, NodeId node, Error *error) {
    (void)volume;
    (void)error;
    return log_call(f, (Call){.handler = (Handler)name[0], .node = node});
}

static Status on_contact(void *f, Handler handler, NodeId node, NodeId other, const Hit *hit,
                         Error *error) {
    (void)error;
    return log_call(f, (Call){.handler = handler, .node = node, .other = other, .hit = *hit});
}

static void on_removed(void *context, NodeId node) {
    Fixture *f = context;
    assert_true(node_exists(f->scene, node));
    if (f->removed_count < COUNT_OF(f->removed)) {
        f->removed[f->removed_count] = node;
    }
    f->removed_count++;
}

void fixture_restart(Fixture *f, SceneOptions options) {
    scene_destroy(f->scene);
    *f = (Fixture){0};
    options.hooks = (SceneHooks){.context = f,
                                 .call = on_call,
                                 .custom = on_custom,
                                 .sound = on_sound,
                                 .contact = on_contact,
                                 .removed = on_removed};
    OK(scene_create(&options, &f->scene, &f->error));
}

int fixture_setup(void **state) {
    Fixture *f = calloc(1, sizeof *f);
    assert_that(f);
    *state = f;
    fixture_restart(f, scene_default_options());
    return 0;
}

int fixture_teardown(void **state) {
    Fixture *f = *state;
    scene_destroy(f->scene);
    free(f);
    return 0;
}

void ticks(Fixture *f, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        scene_begin_tick(f->scene);
        scene_apply_drives(f->scene);
        OK(scene_run_actions(f->scene, &f->error));
        OK(scene_run_physics(f->scene, &f->error));
    }
}

NodeId add(Fixture *f, NodeId parent, double x, double y) {
    NodeId node;
    OK(node_create(f->scene, parent, &node, &f->error));
    set(f, node, NUMBER_X, x);
    set(f, node, NUMBER_Y, y);
    return node;
}

void set(Fixture *f, NodeId node, NumberField field, double value) {
    OK(node_set_number(f->scene, node, field, value, &f->error));
}

float get(const Fixture *f, NodeId node, NumberField field) {
    return node_appearance(f->scene, node)->numbers[field];
}

uint32_t texture_of(const Fixture *f, NodeId node) {
    return node_appearance(f->scene, node)->words[WORD_TEXTURE];
}

uint32_t slot_of(const Fixture *f, NodeId node) {
    uint32_t slot = 0;
    while (observe_appearance(f->scene, slot) != node_appearance(f->scene, node)) {
        slot++;
    }
    return slot;
}

FlipbookPlayer *flipbook_in(const Fixture *f, uint32_t slot) {
    Flipbook book;
    if (!observe_flipbook(f->scene, slot, &book)) {
        return NULL;
    }
    Blob *blob = flipbook_encode(&book);
    FlipbookPlayer *player = flipbook_open(blob);
    blob_release(blob);
    assert_that(player);
    return player;
}

uint64_t hash_of(Fixture *f) {
    uint64_t hash;
    OK(scene_hash(f->scene, &hash, &f->error));
    return hash;
}

BodyId give_circle(Fixture *f, NodeId node, bool dynamic, uint32_t category) {
    const Shape circle = {.kind = SHAPE_CIRCLE, .radius = 10};
    BodyOptions options = world_default_body();
    options.shapes = &circle;
    options.shape_count = 1;
    options.settings.dynamic = dynamic;
    options.settings.category = category;
    OK(body_attach(f->scene, node, &options, &f->error));
    return body_of(f->scene, node);
}

RunId run_with(Fixture *f, NodeId node, Action *action, RunOptions options) {
    RunId id;
    OK(runner_start(f->scene, node, action, options, &id, &f->error));
    action_release(action);
    return id;
}

RunId run(Fixture *f, NodeId node, Action *action) {
    return run_with(f, node, action, (RunOptions){0});
}

#define MAKE(maker, ...) \
    Action *made;        \
    Error error;         \
    assert_ok(maker(__VA_ARGS__, &made, &error), &error)

Action *tween_with(NumberField field, double value, double seconds, ActionOptions options) {
    const ActionTarget target = {field, value};
    MAKE(action_tween, &target, 1, seconds, options);
    return made;
}

Action *tween(NumberField field, double value, double seconds) {
    return tween_with(field, value, seconds, (ActionOptions){0});
}

Action *move_by(double x, double y, double seconds, Easing easing) {
    MAKE(action_move_by, x, y, seconds, (ActionOptions){.easing = easing});
    return made;
}

Action *animate(uint32_t count, double seconds, AnimateOptions options) {
    ActionFrame frames[FLIPBOOK_FRAMES_MAX];
    for (uint32_t i = 0; i < count; i++) {
        frames[i] = (ActionFrame){i + 1, 10 + (float)i, 20, seconds};
    }
    MAKE(action_animate, frames, count, options);
    return made;
}

Action *wait_for(double seconds) {
    MAKE(action_wait, seconds);
    return made;
}

static void count_release(void *context, Reference arguments) {
    assert_int_equal(arguments, 77);
    ((Fixture *)context)->released_count++;
}

ActionCall counted(Fixture *f, Handler handler) {
    return (ActionCall){handler, 77, count_release, f};
}

Action *call(Fixture *f, Handler handler) {
    MAKE(action_call, counted(f, handler));
    return made;
}

Action *removal(void) {
    Action *made;
    Error error;
    assert_ok(action_remove(&made, &error), &error);
    return made;
}

Action *times(int64_t count, Action *part) {
    MAKE(action_times, count, part);
    action_release(part);
    return made;
}

Action *forever(Action *part) {
    MAKE(action_forever, part);
    action_release(part);
    return made;
}

Action *reversed(Action *part) {
    MAKE(action_reversed, part);
    action_release(part);
    return made;
}

Action *composed(bool in_turn, Action **parts) {
    uint32_t count = 0;
    while (parts[count]) {
        count++;
    }
    MAKE((in_turn ? action_sequence : action_group), parts, count);
    for (uint32_t i = 0; i < count; i++) {
        action_release(parts[i]);
    }
    return made;
}
