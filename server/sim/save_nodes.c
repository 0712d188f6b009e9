// Saved nodes, in tree order so that each comes after its parent, and the bodies on them.
#include <string.h>

#include "server/sim/save_parts.h"

static void write_numbers(Writer *writer, const float *numbers, size_t count) {
    writer_array(writer, count);
    for (size_t i = 0; i < count; i++) {
        writer_number(writer, numbers[i]);
    }
}

static void write_listeners(const SaveHooks *hooks, const Node *node, Writer *writer) {
    if (!node->listeners || !(node->listeners->categories[TOUCH_CONTACT] |
                              node->listeners->categories[TOUCH_SEPARATION])) {
        writer_nil(writer);
        return;
    }
    writer_array(writer, TOUCH_KIND_COUNT);
    const Handler *handler = node->listeners->handlers;
    for (TouchKind kind = 0; kind < TOUCH_KIND_COUNT; kind++) {
        uint32_t categories = node->listeners->categories[kind];
        writer_map(writer, (size_t)__builtin_popcount(categories));
        for (; categories; categories &= categories - 1) {
            writer_uint(writer, (uint32_t)__builtin_ctz(categories));
            save_write_name(hooks, NAME_HANDLER, *handler++, writer);
        }
    }
}

static void read_listeners(SceneDecoder *decoder, Node *node, Reader kinds) {
    Listeners wanted = {0};
    Handler handlers[TOUCH_KIND_COUNT * BODY_CATEGORIES_MAX];
    size_t count = 0;
    for (TouchKind kind = 0; kind < TOUCH_KIND_COUNT; kind++) {
        Handler by_category[BODY_CATEGORIES_MAX] = {0};
        for (Reader pairs = reader_map(&kinds); save_has_more(&pairs);) {
            const uint32_t saved = 1U << reader_int(&pairs, 0, BODY_CATEGORIES_MAX - 1);
            const uint32_t bit = category_map_apply(&decoder->categories, saved);
            const Handler handler = save_read_name(decoder, NAME_HANDLER, &pairs);
            if (bit) {
                by_category[__builtin_ctz(bit)] = handler;
            }
        }
        for (uint32_t category = 0; category < BODY_CATEGORIES_MAX; category++) {
            if (by_category[category]) {
                wanted.categories[kind] |= 1U << category;
                handlers[count++] = by_category[category];
            }
        }
    }
    node->listeners = malloc(sizeof wanted + count * sizeof *handlers);
    if (!node->listeners) {
        save_refuse_memory(decoder, &kinds);
        return;
    }
    *node->listeners = wanted;
    memcpy(node->listeners->handlers, handlers, count * sizeof *handlers);
}

static void write_node(const SaveHooks *hooks, const Scene *scene, const Node *node,
                       Writer *writer) {
    const uint32_t *words = node->appearance.words;
    const bool is_limited = node->is_private || node->exceptions;
    writer_array(writer, is_limited ? 16 : 14);
    writer_uint(writer, node->id);
    writer_uint(writer, words[WORD_PARENT]);
    writer_uint(writer, words[WORD_ORDER]);
    save_write_name(hooks, NAME_TEXTURE, words[WORD_TEXTURE], writer);
    writer_uint(writer, words[WORD_FLAGS]);
    writer_uint(writer, words[WORD_TELEPORTS]);
    write_numbers(writer, node->appearance.numbers, NUMBER_COUNT);
    write_numbers(writer, node->carry, ADDITIVE_FIELDS);
    save_write_declared(hooks, scene, node, writer);
    save_write_blob_text(writer, node->name);
    writer_number(writer, node->time_scale);
    writer_bool(writer, node->paused);
    save_write_name(hooks, NAME_HANDLER, node->on_tap, writer);
    write_listeners(hooks, node, writer);
    if (is_limited) {
        writer_bool(writer, node->is_private);
        writer_uint(writer, node->exceptions);
    }
}

static void write_tree(const SaveHooks *hooks, const Scene *scene, const Node *root,
                       Writer *writer) {
    for (const Node *node = root; node; node = state_next_node(node, root)) {
        write_node(hooks, scene, node, writer);
    }
}

void save_write_nodes(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    writer_array(writer, 1 + (size_t)scene->node_count);
    writer_uint(writer, scene->last_id);
    write_tree(&encoder->hooks, scene, scene->root, writer);
    write_tree(&encoder->hooks, scene, state_node(scene, SCENE_HUD), writer);
    for (uint32_t i = 0; i < scene->players.count; i++) {
        write_tree(&encoder->hooks, scene, state_find_node(scene, scene->players.items[i].hud),
                   writer);
    }
}

static PlayerId owner_of_hud(const Scene *scene, NodeId hud) {
    for (uint32_t i = 0; i < scene->players.count; i++) {
        if (scene->players.items[i].hud == hud) {
            return scene->players.items[i].id;
        }
    }
    return 0;
}

// NULL, failing the reader, if there cannot be such a node.
static Node *make_node(SceneDecoder *decoder, Reader *values, NodeId id, NodeId parent) {
    Scene *scene = decoder->scene;
    const PlayerId audience = parent ? 0 : owner_of_hud(scene, id);
    *values->failed |= node_exists(scene, id) || !(audience || node_exists(scene, parent));
    if (*values->failed) {
        return NULL;
    }
    scene->last_id = id - 1; // The next node that is made takes the id after this.
    Node *root = NULL;
    const Status status = parent
                              ? node_create(scene, parent, &id, &decoder->attempt)
                              : node_create_root(scene, true, audience, &root, &decoder->attempt);
    return save_check(decoder, values, status) ? state_node(scene, id) : NULL;
}

static void read_appearance(SceneDecoder *decoder, Node *node, Reader *values, NodeId last) {
    uint32_t *words = node->appearance.words;
    const uint32_t screen = words[WORD_FLAGS] & FLAG_SCREEN;
    words[WORD_ORDER] = (uint32_t)reader_int(values, 0, last);
    words[WORD_TEXTURE] = save_read_name(decoder, NAME_TEXTURE, values);
    words[WORD_FLAGS] = reader_uint32(values);
    words[WORD_TELEPORTS] = reader_uint32(values);
    *values->failed |= (words[WORD_FLAGS] & FLAG_SCREEN) != screen ||
                       (words[WORD_FLAGS] & FLAG_BLEND_MASK) >> FLAG_BLEND_SHIFT >= BLEND_COUNT;
    Reader numbers = reader_array(values);
    for (int field = 0; field < NUMBER_COUNT; field++) {
        const float limit = field < ADDITIVE_FIELDS ? SAVE_POSE_MAX : NUMBER_LIMIT;
        node->appearance.numbers[field] = reader_within(&numbers, -limit, limit);
    }
    Reader carry = reader_array(values);
    for (int field = 0; field < ADDITIVE_FIELDS; field++) {
        node->carry[field] = reader_within(&carry, -NUMBER_LIMIT, NUMBER_LIMIT);
    }
    save_read_declared(decoder, node, values);
}

static void read_behaviour(SceneDecoder *decoder, Node *node, Reader *values) {
    if (!reader_skip_nil(values)) {
        const char *name = save_read_text(decoder, values);
        save_check(decoder, values,
                   node_set_name(decoder->scene, node->id, name, &decoder->attempt));
    }
    node->time_scale = reader_within(values, 0, NODE_TIME_SCALE_MAX);
    node->paused = reader_bool(values);
    node->on_tap = save_read_name(decoder, NAME_HANDLER, values);
    if (!reader_skip_nil(values)) {
        read_listeners(decoder, node, reader_array(values));
    }
    if (values->left > 0) {
        const uint32_t players = decoder->scene->players.count;
        node->is_private = reader_bool(values);
        node->exceptions = reader_uint64(values);
        *values->failed |= !node->parent || (players < 64 && node->exceptions >> players);
    }
    node_inherit(node);
}

void save_read_nodes(SceneDecoder *decoder, Reader *reader) {
    Scene *scene = decoder->scene;
    Reader list = reader_array(reader);
    const NodeId last = (NodeId)reader_int(&list, SCENE_HUD, UINT32_MAX);
    NodeId next_root = SCENE_ROOT; // These two exist already, and are each read once.
    while (save_has_more(&list)) {
        Reader values = reader_array(&list);
        const NodeId id = (NodeId)reader_int(&values, 1, last);
        const NodeId parent = reader_uint32(&values);
        const bool exists = id == next_root && id <= SCENE_HUD && parent == 0;
        Node *node =
            exists ? state_node(scene, next_root++) : make_node(decoder, &values, id, parent);
        if (node) {
            read_appearance(decoder, node, &values, last);
            read_behaviour(decoder, node, &values);
        }
    }
    scene->last_id = last;
    *reader->failed |= next_root <= SCENE_HUD;
    for (uint32_t i = 0; i < scene->players.count; i++) {
        const Player *player = &scene->players.items[i];
        const Node *hud = state_find_node(scene, player->hud);
        *reader->failed |= player->hud && (!hud || hud->parent || hud->audience != player->id);
    }
}

void save_write_bodies(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    (void)encoder;
    world_encode(scene->world, writer);
}

static bool give_body_to_owner(Scene *scene, BodyId body) {
    Node *node = state_find_node(scene, world_body_owner(scene->world, body));
    if (!node || node->in_screen_space) {
        return false;
    }
    node->body = body;
    body_count_below(node->parent, 1);
    return true;
}

void save_read_bodies(SceneDecoder *decoder, Reader *reader) {
    Scene *scene = decoder->scene;
    save_check(decoder, reader,
               world_decode(scene->world, reader, &decoder->categories, &decoder->attempt));
    for (BodyId body = 1; body <= world_body_count(scene->world) && !*reader->failed; body++) {
        *reader->failed |= !give_body_to_owner(scene, body);
    }
    for (uint32_t slot = 0; slot < scene->pages.count * NODES_PER_PAGE; slot++) {
        const Node *node = state_node_at(scene, slot);
        *reader->failed |= node->listeners && !node->body;
    }
}
