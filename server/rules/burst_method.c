#include "server/rules/burst_method.h"

#include "server/rules/description.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/events.h"
#include "server/sim/node.h"
#include "shared/math/transform.h"
#include "shared/node/burst.h"

enum { ARGUMENT = 2, WORK_TO_BURST = 200 };

// Reads the keys that say where and for whom, and leaves a table of the others as the argument.
static void take_placing(lua_State *lua, EventRequest *request) {
    static const char *const names[] = {"x", "y", "player"};
    value_table(lua, ARGUMENT, "the burst");
    if (value_push_option(lua, ARGUMENT, "x")) {
        request->offset.x = value_float(lua, -1, "x");
    }
    if (value_push_option(lua, ARGUMENT, "y")) {
        request->offset.y = value_float(lua, -1, "y");
    }
    if (value_push_option(lua, ARGUMENT, "player")) {
        const Object *player = object_at(lua, -1);
        if (!player || player->class != &PLAYER_CLASS) {
            mistake_wrong_value(lua, lua_gettop(lua), "player", "a player");
        }
        request->audience = (PlayerId)player->id;
    }
    lua_newtable(lua);
    const int others = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, ARGUMENT); lua_settop(lua, others + 1)) {
        sandbox_charge(lua, 1);
        if (value_find(lua, others + 1, names, COUNT_OF(names)) == COUNT_OF(names)) {
            lua_pushvalue(lua, others + 1);
            lua_insert(lua, -2);
            lua_rawset(lua, others);
        }
    }
    lua_replace(lua, ARGUMENT);
}

static float within(float value, float limit) { // NaN gives the limit.
    return value < limit ? (value > -limit ? value : -limit) : limit;
}

// The node may be gone by the time that a client shows the burst, so its part is settled here.
static void take_from_node(const Scene *scene, NodeId id, Burst *burst) {
    Transform world = TRANSFORM_IDENTITY;
    float z = burst->emitter.z;
    for (NodeId at = id; at; at = node_parent(scene, at)) {
        const float *numbers = node_appearance(scene, at)->numbers;
        const Vec2 scale = {numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]};
        world = transform_multiply(
            transform_from_parts((Vec2){0, 0}, numbers[NUMBER_ROTATION], scale), world);
        z += numbers[NUMBER_Z];
    }
    const float length = vec2_length(world.x_axis);
    burst->rotation = within(rotation_angle((Rotation){world.x_axis.x, world.x_axis.y}), 4);
    burst->scale.x = within(length, NUMBER_LIMIT);
    burst->scale.y =
        length > 0 ? within(vec2_cross(world.x_axis, world.y_axis) / length, NUMBER_LIMIT) : 0;
    // Rounding alone is not worth the bytes.
    burst->scale.x = fabsf(burst->scale.x - 1) < 1e-5F ? 1 : burst->scale.x;
    burst->scale.y =
        fabsf(burst->scale.y - burst->scale.x) < 1e-5F ? burst->scale.x : burst->scale.y;
    burst->emitter.z = within(z, EMITTER_NUMBER_MAX);
    const uint32_t flags = node_appearance(scene, id)->words[WORD_FLAGS];
    const uint32_t blend = (flags & FLAG_BLEND_MASK) >> FLAG_BLEND_SHIFT;
    if (burst->emitter.blend == BLEND_COUNT && blend != BLEND_ALPHA) {
        burst->emitter.blend = blend;
    }
}

int burst_method(lua_State *lua) {
    Scene *scene = rules_of(lua)->scene;
    EventRequest request = {
        .kind = EVENT_BURST, .node = (NodeId)object_self(lua, &NODE_CLASS)->id, .is_placed = true};
    sandbox_charge(lua, WORK_TO_BURST);
    if (lua_type(lua, ARGUMENT) != LUA_TSTRING) {
        take_placing(lua, &request);
    }
    const Description description = description_push_encoded(lua, ARGUMENT, "burst");
    Error *error = mistake_error(lua);
    Burst burst;
    Status status = emitter_read(&description, &burst.emitter, &burst.file, error);
    if (status == STATUS_OK) {
        take_from_node(scene, request.node, &burst);
        status = burst_encode(&burst, &request.payload, error);
    }
    if (status != STATUS_OK) {
        mistake_check(lua, error_prefix(error, status, "burst: "));
    }
    events_emit(scene, &request);
    blob_release(request.payload);
    return 0;
}
