// The canonical form of a scene: arrays of msgpack, in orders that depend on the match alone.
#include "server/sim/action_parts.h"
#include "server/sim/state.h"
#include "shared/base/hash.h"

enum { SCENE_FORMAT = 1, SCENE_BYTES_MAX = 1 << 30 };

static void write_floats(Writer *writer, const float *values, size_t count) {
    writer_array(writer, count);
    for (size_t i = 0; i < count; i++) {
        writer_float(writer, values[i]);
    }
}

static void write_doubles(Writer *writer, const double *values, size_t count) {
    writer_array(writer, count);
    for (size_t i = 0; i < count; i++) {
        writer_double(writer, values[i]);
    }
}

static void write_words(Writer *writer, const uint32_t *values, size_t count) {
    writer_array(writer, count);
    for (size_t i = 0; i < count; i++) {
        writer_uint(writer, values[i]);
    }
}

static void write_blob(Writer *writer, const Blob *blob) {
    if (blob) {
        writer_binary(writer, blob->bytes, blob->size);
    } else {
        writer_nil(writer);
    }
}

static void write_item(Writer *writer, const Action *action, uint32_t i, const SceneHooks *hooks) {
    if (action_has_parts(action)) {
        action_encode(action->parts[i].action, hooks, writer);
    } else if (action->kind == ACTION_FOLLOW) {
        const Vec2 point = action->waypoints[i].point;
        write_floats(writer, (const float[]){point.x, point.y}, 2);
    } else if (action->kind == ACTION_ANIMATE) {
        const TimedFrame *frame = &action->frames[i];
        writer_array(writer, 3);
        writer_uint(writer, frame->texture);
        write_floats(writer, (const float[]){frame->size.x, frame->size.y}, 2);
        writer_int(writer, frame->end);
    } else {
        writer_array(writer, 2);
        writer_uint(writer, action->targets[i].field);
        writer_double(writer, action->targets[i].value);
    }
}

// What only this kind of action has.
static void write_detail(Writer *writer, const Action *action, const SceneHooks *hooks) {
    if (action->kind == ACTION_CALL) {
        writer_array(writer, 2);
        writer_uint(writer, action->call.handler);
        if (action->call.arguments && hooks->encode_arguments) {
            hooks->encode_arguments(hooks->context, action->call.arguments, writer);
        } else {
            writer_nil(writer);
        }
    } else if (action->kind == ACTION_CUSTOM) {
        write_words(writer, (const uint32_t[]){action->call.handler, action->backwards}, 2);
    } else if (action->kind == ACTION_ANIMATE) {
        write_words(writer, (const uint32_t[]){action->resize, action->restore}, 2);
    } else if (action->kind == ACTION_SOUND) {
        writer_binary(writer, action->name, action->count - 1);
    } else {
        writer_int(writer, action->kind == ACTION_REPEAT ? action->repeats : action->easing);
    }
}

void action_encode(const Action *action, const SceneHooks *hooks, Writer *writer) {
    const uint32_t count = action->kind == ACTION_SOUND ? 0 : action->count;
    writer_array(writer, 3 + (size_t)count);
    writer_uint(writer, action->kind);
    writer_int(writer, action->duration);
    write_detail(writer, action, hooks);
    for (uint32_t i = 0; i < count; i++) {
        write_item(writer, action, i, hooks);
    }
}

static void write_listeners(Writer *writer, const Listeners *listeners) {
    const Listeners none = {0};
    const Listeners *present = listeners ? listeners : &none;
    const int count = __builtin_popcount(present->categories[TOUCH_CONTACT]) +
                      __builtin_popcount(present->categories[TOUCH_SEPARATION]);
    write_words(writer, present->categories, TOUCH_KIND_COUNT);
    write_words(writer, present->handlers, (size_t)count);
}

static void write_tree(Writer *writer, const Node *root) {
    for (const Node *node = root; node; node = state_next_node(node, root)) {
        writer_array(writer, 11);
        write_words(writer, node->appearance.words, WORD_COUNT);
        write_floats(writer, node->appearance.numbers, NUMBER_COUNT);
        write_floats(writer, node->carry, ADDITIVE_FIELDS);
        writer_array(writer, DECLARED_COUNT);
        for (int field = 0; field < DECLARED_COUNT; field++) {
            write_blob(writer, node->appearance.declared[field]);
        }
        write_blob(writer, node->name);
        writer_float(writer, node->time_scale);
        writer_bool(writer, node->paused);
        writer_uint(writer, node->on_tap);
        writer_bool(writer, node->body != 0);
        write_listeners(writer, node->listeners);
    }
}

static void write_nodes(Writer *writer, const Scene *scene) {
    writer_array(writer, scene->node_count);
    write_tree(writer, scene->root);
    write_tree(writer, state_node(scene, SCENE_HUD));
    for (uint32_t i = 0; i < scene->players.count; i++) {
        write_tree(writer, state_find_node(scene, scene->players.items[i].hud));
    }
}

static void write_runs(Writer *writer, const Scene *scene) {
    writer_array(writer, scene->run_count);
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        const Run *run = scene->runs.items[i].run;
        if (!run) {
            continue;
        }
        writer_array(writer, 11);
        writer_uint(writer, run->id);
        writer_uint(writer, run->node ? run->node->id : 0);
        write_blob(writer, run->key);
        writer_uint(writer, run->juggler);
        writer_int(writer, run->clock);
        writer_int(writer, run->played);
        writer_int(writer, run->wake);
        writer_uint(writer, run->lost);
        write_doubles(writer, run->shift, ADDITIVE_FIELDS);
        write_doubles(writer, run->memory, run->action->memory);
        action_encode(run->action, &scene->options.hooks, writer);
    }
}

static void write_jugglers(Writer *writer, const Scene *scene) {
    writer_array(writer, scene->jugglers.count);
    for (uint32_t i = 0; i < scene->jugglers.count; i++) {
        const Juggler *juggler = &scene->jugglers.items[i];
        writer_array(writer, 3);
        write_blob(writer, juggler->name);
        writer_float(writer, juggler->speed);
        writer_bool(writer, juggler->paused);
    }
}

static void write_input(Writer *writer, const InputFrame *frame, uint32_t pressed,
                        uint32_t released) {
    writer_array(writer, 3 + 2 * INPUT_STICKS_MAX);
    write_words(writer, (const uint32_t[]){frame->buttons, pressed, released}, 3);
    writer_int(writer, frame->pointer[0]);
    writer_int(writer, frame->pointer[1]);
    for (int stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        writer_int(writer, frame->sticks[stick][0]);
        writer_int(writer, frame->sticks[stick][1]);
    }
}

static void write_players(Writer *writer, const Scene *scene) {
    writer_array(writer, scene->players.count);
    for (uint32_t i = 0; i < scene->players.count; i++) {
        const Player *player = &scene->players.items[i];
        const Drive *drive = &player->drive;
        const Vec2 velocity = player->drive_state.velocity;
        const float numbers[] = {drive->speed, drive->acceleration, velocity.x, velocity.y};
        writer_array(writer, 10);
        writer_uint(writer, player->id);
        writer_string(writer, player->name);
        writer_bool(writer, player->is_bot);
        writer_bool(writer, player->connected);
        writer_uint(writer, player->hud);
        writer_uint(writer, player->random.state);
        write_input(writer, &player->input, player->pressed, player->released);
        write_input(writer, &player->queued, player->queued_pressed, player->queued_released);
        write_words(writer, (const uint32_t[]){player->driven, drive->kind, drive->stick}, 3);
        write_floats(writer, numbers, COUNT_OF(numbers));
    }
}

void scene_encode(const Scene *scene, Writer *writer) {
    writer_array(writer, 12);
    writer_uint(writer, SCENE_FORMAT);
    writer_uint(writer, scene->tick);
    writer_uint(writer, scene->options.seed);
    writer_uint(writer, scene->last_id);
    writer_uint(writer, scene->last_run);
    writer_uint(writer, scene->last_player);
    writer_float(writer, scene->physics_speed);
    write_nodes(writer, scene);
    write_jugglers(writer, scene);
    write_runs(writer, scene);
    write_players(writer, scene);
    writer_uint(writer, world_hash(scene->world));
}

Status scene_hash(const Scene *scene, uint64_t *out, Error *error) {
    Writer writer = writer_growing(SCENE_BYTES_MAX);
    scene_encode(scene, &writer);
    *out = writer.failed ? 0 : hash_add_bytes(0, writer.bytes, writer.size);
    free(writer.bytes);
    return writer.failed ? error_set(error, STATUS_NO_MEMORY, "no memory to hash the scene")
                         : STATUS_OK;
}
