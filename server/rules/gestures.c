#include "server/rules/gestures.h"

#include "server/rules/handler_call.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/rules/widget_fields.h"
#include "server/sim/geometry.h"
#include "server/sim/node.h"
#include "server/sim/visibility.h"

enum { WORK_PER_GESTURE = 200 };

struct WaitingGesture {
    PlayerId player; // Zero once it has begun to run.
    Gesture gesture;
};

// A target, and then its ancestors.
typedef struct {
    NodeId nodes[NODE_DEPTH_MAX + 2];
    uint32_t count;
    NodeId root; // The last of them.
} Lineage;

bool gestures_add(Rules *rules, PlayerId player, const Gesture *gesture) {
    uint32_t count = 0;
    Gesture *last = NULL;
    for (uint32_t i = 0; i < rules->gestures.count; i++) {
        if (rules->gestures.items[i].player == player) {
            last = &rules->gestures.items[i].gesture;
            count++;
        }
    }
    // Under a slow tick rate, a drag would otherwise fill the queue and lose its end.
    if (last && last->kind == gesture->kind && last->node == gesture->node &&
        (gesture->kind == GESTURE_SLIDE || gesture->kind == GESTURE_EDIT)) {
        *last = *gesture;
        return true;
    }
    return count < GESTURES_PER_PLAYER_MAX && player_find(rules->scene, player) &&
           array_push(&rules->gestures, (WaitingGesture){player, *gesture});
}

// Running

// False unless the player is shown the node and could have reached it.
static bool trace_lineage(lua_State *lua, const Player *player, NodeId target, Lineage *out) {
    const Scene *scene = rules_of(lua)->scene;
    if (!node_exists(scene, target) || !visibility_shows(scene, target, player->id)) {
        return false;
    }
    *out = (Lineage){0};
    for (NodeId node = target; node; node = node_parent(scene, node)) {
        Widget widget;
        if ((node_appearance(scene, node)->words[WORD_FLAGS] & (FLAG_HIDDEN | FLAG_TAP_THROUGH)) ||
            (widget_fields_load(lua, node, &widget) && widget.disabled)) {
            return false;
        }
        out->root = out->nodes[out->count++] = node;
    }
    return true;
}

// The player and the target are at 1 and 2 on the stack. True if the handler keeps the tap.
static bool offer_tap(lua_State *lua, NodeId node, Vec2 point, bool *heard) {
    const Scene *scene = rules_of(lua)->scene;
    const Handler handler = node_exists(scene, node) ? node_tap_handler(scene, node) : 0;
    if (!handler) {
        return false;
    }
    *heard = true;
    handler_push(lua, handler);
    node_object_push(lua, node);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_pushnumber(lua, (double)point.x);
    lua_pushnumber(lua, (double)point.y);
    handler_call(lua, handler, 5, 1);
    const bool keeps = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return keeps;
}

static void bubble(lua_State *lua, const Gesture *tap, const Lineage *lineage) {
    const bool in_scene = lineage->root == SCENE_ROOT;
    const bool is_button =
        node_appearance(rules_of(lua)->scene, tap->node)->declared[DECLARED_WIDGET] != NULL;
    bool heard = false;
    for (uint32_t i = 0; i + in_scene < lineage->count; i++) {
        if (offer_tap(lua, lineage->nodes[i], in_scene ? tap->scene_point : tap->screen_point,
                      &heard)) {
            return;
        }
    }
    if (!(is_button && heard)) {
        offer_tap(lua, SCENE_ROOT, tap->scene_point, &heard);
    }
}

static void tell(lua_State *lua, NodeId node, WidgetHandler which) {
    Widget widget;
    if (node_exists(rules_of(lua)->scene, node) && widget_fields_load(lua, node, &widget) &&
        widget.handlers[which]) {
        handler_push(lua, widget.handlers[which]);
        lua_pushvalue(lua, 2);
        lua_pushvalue(lua, 1);
        widget_fields_push_value(lua, &widget);
        handler_call(lua, widget.handlers[which], 3, 0);
    }
}

static void change_value(lua_State *lua, const Gesture *gesture) {
    Widget before;
    if (!widget_fields_load(lua, gesture->node, &before) ||
        before.kind != (gesture->kind == GESTURE_SLIDE ? WIDGET_SLIDER : WIDGET_TEXT_FIELD)) {
        return;
    }
    Widget after = before;
    after.stamp = gesture->stamp;
    if (after.kind == WIDGET_SLIDER) {
        after.number = widget_snap(&after, gesture->number);
    } else {
        widget_confine_text(after.text, after.max_length, gesture->text);
    }
    widget_fields_store(lua, gesture->node, &after);
    if (after.number != before.number || strcmp(after.text, before.text) != 0) {
        tell(lua, gesture->node, WIDGET_ON_CHANGE);
    }
    if (gesture->kind == GESTURE_SUBMIT) {
        tell(lua, gesture->node, WIDGET_ON_SUBMIT);
    }
}

static void run_one(lua_State *lua, void *argument) {
    const WaitingGesture *waiting = argument;
    const Player *player = player_find(rules_of(lua)->scene, waiting->player);
    Lineage lineage;
    if (!player || !trace_lineage(lua, player, waiting->gesture.node, &lineage)) {
        return;
    }
    // Held from now, so that a target that is removed on the way keeps its name and its data.
    player_object_push(lua, waiting->player);
    node_object_push(lua, waiting->gesture.node);
    if (waiting->gesture.kind == GESTURE_TAP) {
        bubble(lua, &waiting->gesture, &lineage);
    } else {
        change_value(lua, &waiting->gesture);
    }
}

Status gestures_run(Rules *rules, Error *error) {
    const uint32_t due = rules->gestures.count;
    if (due == 0) {
        return STATUS_OK;
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < due && status == STATUS_OK; i++) {
        WaitingGesture waiting = rules->gestures.items[i];
        rules->gestures.items[i].player = 0;
        status = rules_protect(rules, run_one, &waiting, error);
    }
    rules->gestures.count -= due;
    memmove(rules->gestures.items, rules->gestures.items + due,
            rules->gestures.count * sizeof(WaitingGesture));
    return status;
}

// Saving

bool gestures_are_waiting(const Rules *rules) {
    return rules->gestures.count > 0;
}

void gestures_encode(const Rules *rules, Writer *writer) {
    writer_array(writer, 2 * (size_t)rules->gestures.count);
    for (uint32_t i = 0; i < rules->gestures.count; i++) {
        writer_uint(writer, rules->gestures.items[i].player);
        gesture_write(&rules->gestures.items[i].gesture, writer);
    }
}

void gestures_restore(Rules *rules, Reader *reader) {
    for (Reader list = reader_array(reader); list.left > 0 && !*list.failed;) {
        const PlayerId player = reader_uint32(&list);
        Gesture gesture;
        gesture_read(&list, &gesture);
        *list.failed = *list.failed || !gestures_add(rules, player, &gesture);
    }
}

// From the rules

static Gesture begin(lua_State *lua, GestureKind kind) {
    object_self(lua, &PLAYER_CLASS);
    return (Gesture){.kind = kind, .node = node_object_check(lua, 2, "the first argument")};
}

static int finish(lua_State *lua, const Gesture *gesture) {
    Rules *rules = rules_of(lua);
    sandbox_charge(lua, WORK_PER_GESTURE + rules->gestures.count);
    if (!gestures_add(rules, (PlayerId)object_at(lua, 1)->id, gesture)) {
        mistake_raise(lua,
                      "a player can make %d taps and changes in one tick; spread them over several",
                      GESTURES_PER_PLAYER_MAX);
    }
    return 0;
}

int gestures_tap(lua_State *lua) {
    const Scene *scene = rules_of(lua)->scene;
    Gesture tap = begin(lua, GESTURE_TAP);
    NodeId root = tap.node;
    while (node_parent(scene, root)) {
        root = node_parent(scene, root);
    }
    const Vec2 point = lua_gettop(lua) > 2 ? value_point(lua, 3)
                                           : geometry_convert(scene, tap.node, (Vec2){0, 0}, root);
    tap.scene_point = tap.screen_point = gesture_confine_point(point);
    return finish(lua, &tap);
}

static int fill_in(lua_State *lua, bool submits) {
    Gesture gesture = begin(lua, submits ? GESTURE_SUBMIT : GESTURE_EDIT);
    Widget widget;
    if (!widget_fields_load(lua, gesture.node, &widget) || widget.kind == WIDGET_BUTTON ||
        (submits && widget.kind == WIDGET_SLIDER)) {
        mistake_raise(lua, "this node is not a %s; use :tap(node) for a button or a plain node",
                      submits ? "text_field" : "slider or a text_field");
    }
    widget_fields_read_value(lua, 3, &widget);
    gesture.kind = widget.kind == WIDGET_SLIDER ? GESTURE_SLIDE : gesture.kind;
    gesture.number = widget.number;
    memcpy(gesture.text, widget.text, sizeof gesture.text);
    return finish(lua, &gesture);
}

int gestures_change(lua_State *lua) {
    return fill_in(lua, false);
}

int gestures_submit(lua_State *lua) {
    return fill_in(lua, true);
}
