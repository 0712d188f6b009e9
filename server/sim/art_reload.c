#include "server/sim/art_reload.h"

#include "server/sim/action_parts.h"
#include "server/sim/state.h"
#include "shared/node/flipbook.h"

typedef struct {
    const Catalog *before, *after;
} Catalogs;

// What the texture with this number was before, or NULL.
static const CatalogTexture *forerunner(Catalogs art, uint32_t number) {
    const CatalogTexture *texture = catalog_texture(art.after, number);
    return texture ? catalog_texture(art.before, catalog_find(art.before, texture->name)) : NULL;
}

static Vec2 follow_size(Catalogs art, uint32_t number, Vec2 size) {
    const CatalogTexture *old = forerunner(art, number), *now = catalog_texture(art.after, number);
    return old && size.x == old->width && size.y == old->height ? (Vec2){now->width, now->height}
                                                                : size;
}

static void follow_node(Scene *scene, Catalogs art, Node *node) {
    const uint32_t number = node->appearance.words[WORD_TEXTURE];
    const CatalogTexture *old = forerunner(art, number), *now = catalog_texture(art.after, number);
    if (!old || node->appearance.declared[DECLARED_SHAPE]) {
        return;
    }
    const Vec2 size = follow_size(art, number, state_pair(node, NUMBER_WIDTH));
    state_store(scene, node, NUMBER_WIDTH, (double)size.x);
    state_store(scene, node, NUMBER_HEIGHT, (double)size.y);
    const Vec2 anchor = state_pair(node, NUMBER_ANCHOR_X);
    if (anchor.x == 0.5F + old->pivot_x && anchor.y == 0.5F + old->pivot_y) {
        state_store(scene, node, NUMBER_ANCHOR_X, (double)(0.5F + now->pivot_x));
        state_store(scene, node, NUMBER_ANCHOR_Y, (double)(0.5F + now->pivot_y));
    }
}

// A restored scene's actions are its own, so they can be changed where they are.
static void follow_frames(Catalogs art, Action *action) {
    for (uint32_t i = 0; i < action->count; i++) {
        if (action_has_parts(action)) {
            follow_frames(art, action->parts[i].action);
        } else if (action->kind == ACTION_ANIMATE) {
            TimedFrame *frame = &action->frames[i];
            frame->size = follow_size(art, frame->texture, frame->size);
        }
    }
}

static bool is_same_tag(Catalogs art, CatalogTag old, CatalogTag now) {
    bool is_same = old.count == now.count;
    for (uint32_t i = 0; is_same && i < old.count; i++) {
        is_same = old.steps[i].microseconds == now.steps[i].microseconds &&
                  catalog_texture(art.before, old.steps[i].texture) ==
                      forerunner(art, now.steps[i].texture);
    }
    return is_same;
}

// Whether the animation was made from the tag. `*pace` is then the microseconds that the rules
// gave every frame, or zero if it has the sheet's own.
static bool plays_tag(Catalogs art, const Action *animate, CatalogTag tag, int64_t *pace) {
    bool has_own = animate->count == tag.count, is_even = has_own;
    for (uint32_t i = 0; (has_own || is_even) && i < tag.count; i++) {
        const TimedFrame *frame = &animate->frames[i];
        if (forerunner(art, frame->texture) != catalog_texture(art.before, tag.steps[i].texture)) {
            return false;
        }
        const int64_t length = frame->end - (i ? frame[-1].end : 0); // Each end is rounded.
        has_own &= llabs(length - tag.steps[i].microseconds) <= 1;
        is_even &= llabs(length - animate->frames[0].end) <= 1;
    }
    *pace = has_own ? 0 : animate->frames[0].end;
    return has_own || is_even;
}

static Status make_loop(Catalogs art, const Action *old, CatalogTag tag, int64_t pace, Action **out,
                        Error *error) {
    ActionFrame frames[FLIPBOOK_FRAMES_MAX];
    for (uint32_t i = 0; i < tag.count; i++) {
        const CatalogStep step = tag.steps[i];
        const CatalogTexture *texture = catalog_texture(art.after, step.texture);
        const int64_t length = pace                ? pace
                               : step.microseconds ? step.microseconds
                                                   : old->frames[0].end;
        frames[i] = (ActionFrame){step.texture, texture->width, texture->height,
                                  (double)length / MICROSECONDS_PER_SECOND};
    }
    const AnimateOptions options = {.resize = old->resize, .restore = old->restore};
    Action *once = NULL;
    Status status = action_animate(frames, tag.count, options, &once, error);
    if (status == STATUS_OK) {
        status = action_forever(once, out, error);
        action_release(once);
    }
    return status;
}

// The run keeps its id, so the rules can still stop it.
static void start_over(Scene *scene, Run *run, Action *action) {
    REQUIRE(action->memory == run->action->memory);
    scene->run_bytes = scene->run_bytes - action_bytes(run->action) + action_bytes(action);
    action_release(run->action);
    run->action = action;
    run->clock = run->wake = 0;
    run->played = -1;
}

static Status follow_tag(Scene *scene, Catalogs art, CatalogTag old, CatalogTag now, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < scene->runs.count && status == STATUS_OK; i++) {
        Run *run = scene->runs.items[i].run;
        if (!run || run->action->kind != ACTION_REPEAT || run->action->repeats != ACTION_ENDLESS) {
            continue;
        }
        const Action *once = run->action->parts[0].action;
        int64_t pace = 0;
        Action *loop = NULL;
        if (once->kind == ACTION_ANIMATE && plays_tag(art, once, old, &pace)) {
            status = make_loop(art, once, now, pace, &loop, error);
        }
        if (loop) {
            start_over(scene, run, loop);
        }
    }
    return status;
}

Status art_reload(Scene *scene, const Catalog *before, const Catalog *after, Error *error) {
    const Catalogs art = {before, after};
    for (Node *node = scene->root; node; node = state_next_in_scene(scene, node)) {
        follow_node(scene, art, node);
    }
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        if (scene->runs.items[i].run) {
            follow_frames(art, scene->runs.items[i].run->action);
        }
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; catalog_tag_name(before, i) && status == STATUS_OK; i++) {
        const char *name = catalog_tag_name(before, i);
        CatalogTag old, now;
        // Each tag is listed once with its sheet's name.
        if (strchr(name, '/') && catalog_tag(before, name, &old, error) == STATUS_OK &&
            catalog_tag(after, name, &now, error) == STATUS_OK &&
            now.count <= FLIPBOOK_FRAMES_MAX && !is_same_tag(art, old, now)) {
            status = follow_tag(scene, art, old, now, error);
        }
    }
    return status;
}
