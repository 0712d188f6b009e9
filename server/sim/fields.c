// The part of node.h that reads and assigns a node's fields.
#include <string.h>

#include "server/sim/state.h"
#include "shared/node/parallax.h"

const Appearance *node_appearance(const Scene *scene, NodeId id) {
    return &state_node(scene, id)->appearance;
}

const char *node_number_name(NumberField field) {
    static const char *const names[NUMBER_COUNT] = {
        [NUMBER_X] = "x",
        [NUMBER_Y] = "y",
        [NUMBER_ROTATION] = "rotation",
        [NUMBER_SCALE_X] = "scale_x",
        [NUMBER_SCALE_Y] = "scale_y",
        [NUMBER_ALPHA] = "alpha",
        [NUMBER_WIDTH] = "width",
        [NUMBER_HEIGHT] = "height",
        [NUMBER_Z] = "z",
        [NUMBER_ANCHOR_X] = "anchor",
        [NUMBER_ANCHOR_Y] = "anchor",
        [NUMBER_RED] = "color",
        [NUMBER_GREEN] = "color",
        [NUMBER_BLUE] = "color",
        [NUMBER_COLOR_BLEND] = "color_blend",
    };
    REQUIRE(field < NUMBER_COUNT);
    return names[field];
}

static Status check_between(const char *name, double value, double least, double most,
                            Error *error) {
    if (value >= least && value <= most) {
        return STATUS_OK;
    }
    // The C library's spelling of NaN varies with the processor.
    if (isnan(value)) {
        return error_set(error, STATUS_INVALID,
                         "%s is not a number (NaN); look for a division of zero by zero", name);
    }
    return error_set(error, STATUS_INVALID, "%s is %g; use a number from %.0f to %.0f", name, value,
                     least, most);
}

Status node_check_range(const char *name, double value, double most, Error *error) {
    return check_between(name, value, 0, most, error);
}

Status node_check_number(NumberField field, double value, Error *error) {
    const double limit = (double)NUMBER_LIMIT;
    const bool is_size = field == NUMBER_WIDTH || field == NUMBER_HEIGHT;
    return check_between(node_number_name(field), value, is_size ? 0 : -limit, limit, error);
}

// Assigns `count` fields that follow one another, or none if the world refuses a body's new place.
static Status assign(Scene *scene, Node *node, NumberField first, const double *values,
                     uint32_t count, Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (node_check_number(first + i, values[i], error) != STATUS_OK) {
            return STATUS_INVALID;
        }
    }
    float before[2];
    FieldSet fields = 0;
    for (uint32_t i = 0; i < count; i++) {
        before[i] = node->appearance.numbers[first + i];
        fields |= FIELD_OF_NUMBER(first + i);
        state_store(scene, node, first + i, values[i]);
    }
    const Status status = body_follow(scene, node, fields, FOLLOW_PLACE, error);
    if (status == STATUS_OK) {
        return STATUS_OK;
    }
    for (uint32_t i = 0; i < count; i++) {
        state_store(scene, node, first + i, (double)before[i]);
    }
    Error ignored;
    return body_follow(scene, node, fields, FOLLOW_PLACE, &ignored) == STATUS_OK ? status
                                                                                 : STATUS_INVALID;
}

Status node_set_number(Scene *scene, NodeId id, NumberField field, double value, Error *error) {
    return assign(scene, state_node(scene, id), field, &value, 1, error);
}

Status node_teleport(Scene *scene, NodeId id, double x, double y, Error *error) {
    Node *node = state_node(scene, id);
    const Status status = assign(scene, node, NUMBER_X, (const double[]){x, y}, 2, error);
    if (status == STATUS_OK) {
        state_count_teleport(scene, node);
    }
    return status;
}

void node_set_texture(Scene *scene, NodeId id, uint32_t texture) {
    state_store_word(scene, state_node(scene, id), WORD_TEXTURE, texture);
}

static void set_flags(Scene *scene, Node *node, uint32_t mask, uint32_t bits) {
    state_store_word(scene, node, WORD_FLAGS, (node->appearance.words[WORD_FLAGS] & ~mask) | bits);
}

void node_set_hidden(Scene *scene, NodeId id, bool hidden) {
    set_flags(scene, state_node(scene, id), FLAG_HIDDEN, hidden ? FLAG_HIDDEN : 0);
}

void node_set_flipped(Scene *scene, NodeId id, uint32_t flag, bool flipped) {
    REQUIRE(flag == FLAG_FLIP_X || flag == FLAG_FLIP_Y);
    set_flags(scene, state_node(scene, id), flag, flipped ? flag : 0);
}

void node_set_blend(Scene *scene, NodeId id, Blend blend) {
    REQUIRE(blend < BLEND_COUNT);
    set_flags(scene, state_node(scene, id), FLAG_BLEND_MASK, (uint32_t)blend << FLAG_BLEND_SHIFT);
}

void node_set_edges(Scene *scene, NodeId id, uint32_t edges) {
    set_flags(scene, state_node(scene, id), FLAG_EDGE_MASK,
              edges << FLAG_EDGE_SHIFT & FLAG_EDGE_MASK);
}

static void declare(Scene *scene, Node *node, DeclaredField field, Blob *blob) {
    Blob **declared = &node->appearance.declared[field];
    if (!blob_equal(*declared, blob)) {
        blob_release(*declared);
        *declared = blob_retain(blob);
        state_mark(scene, node, FIELD_OF_DECLARED(field));
    }
}

void node_declare(Scene *scene, NodeId id, DeclaredField field, Blob *blob) {
    REQUIRE(field < DECLARED_COUNT && field != DECLARED_FLIPBOOK && field != DECLARED_SCROLL);
    REQUIRE(!blob || blob->size <= DECLARED_BYTES_MAX);
    declare(scene, state_node(scene, id), field, blob);
}

Status node_set_scroll(Scene *scene, NodeId id, Vec2 speed, Error *error) {
    Node *node = state_node(scene, id);
    Blob *scroll = NULL;
    const Status status =
        parallax_declare_scroll(node->appearance.declared[DECLARED_SCROLL], speed, scene->tick,
                                scene->options.tick_rate, &scroll, error);
    if (status == STATUS_OK) {
        declare(scene, node, DECLARED_SCROLL, scroll);
        blob_release(scroll);
    }
    return status;
}

Vec2 node_scroll(const Scene *scene, NodeId id) {
    Scroll scroll;
    parallax_decode_scroll(state_node(scene, id)->appearance.declared[DECLARED_SCROLL], &scroll);
    return scroll.speed;
}

// Nodes tend to come in rows of one name, which can share it.
static Blob *make_name(const Node *node, const char *name) {
    Blob *neighbours = node->previous ? node->previous->name : NULL;
    return neighbours && strcmp((const char *)neighbours->bytes, name) == 0
               ? blob_retain(neighbours)
               : blob_create(name, strlen(name));
}

Status node_set_name(Scene *scene, NodeId id, const char *name, Error *error) {
    Node *node = state_node(scene, id);
    Blob *copy = NULL;
    if (name && strlen(name) > NODE_NAME_BYTES_MAX) {
        return error_set(error, STATUS_INVALID, "a node's name may have %d bytes at most",
                         NODE_NAME_BYTES_MAX);
    }
    if (name) {
        copy = make_name(node, name);
        if (!copy) {
            return error_set(error, STATUS_NO_MEMORY, "no memory for a node's name");
        }
    }
    blob_release(node->name);
    node->name = copy;
    return STATUS_OK;
}

const char *node_name(const Scene *scene, NodeId id) {
    const Blob *name = state_node(scene, id)->name;
    return name ? (const char *)name->bytes : NULL;
}

Status node_set_time_scale(Scene *scene, NodeId id, double scale, Error *error) {
    const Status status = node_check_range("time_scale", scale, NODE_TIME_SCALE_MAX, error);
    Node *node = state_node(scene, id);
    if (status == STATUS_OK && node->time_scale != (float)scale) {
        node->time_scale = (float)scale;
        scene->work += (uint64_t)WORK_TO_VISIT * node_inherit(node);
    }
    return status;
}

float node_time_scale(const Scene *scene, NodeId id) {
    return state_node(scene, id)->time_scale;
}

void node_set_paused(Scene *scene, NodeId id, bool paused) {
    Node *node = state_node(scene, id);
    if (node->paused != paused) {
        node->paused = paused;
        scene->work += (uint64_t)WORK_TO_VISIT * node_inherit(node);
    }
}

bool node_paused(const Scene *scene, NodeId id) {
    return state_node(scene, id)->paused;
}

void node_set_tap_handler(Scene *scene, NodeId id, Handler handler) {
    Node *node = state_node(scene, id);
    node->on_tap = handler;
    set_flags(scene, node, FLAG_TAPPABLE, handler ? FLAG_TAPPABLE : 0);
}

Handler node_tap_handler(const Scene *scene, NodeId id) {
    return state_node(scene, id)->on_tap;
}

void node_set_tap_through(Scene *scene, NodeId id, bool lets_through) {
    set_flags(scene, state_node(scene, id), FLAG_TAP_THROUGH, lets_through ? FLAG_TAP_THROUGH : 0);
}
