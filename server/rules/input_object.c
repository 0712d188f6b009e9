#include "server/rules/input_object.h"

#include <math.h>

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"

// A stick object's id is its player's, above the stick's number or POINTER.
enum { POINTER = INPUT_STICKS_MAX, STICK_BITS = 8 };

typedef struct {
    const char *names[INPUT_STICKS_MAX + INPUT_BUTTONS_MAX]; // Sticks, then buttons.
    uint32_t stick_count;
    uint32_t count;
} InputNames;

static void list_names(lua_State *lua, InputNames *out) {
    const GameInfo *info = &rules_of(lua)->info;
    out->stick_count = info->stick_count;
    out->count = 0;
    for (uint32_t stick = 0; stick < info->stick_count; stick++) {
        out->names[out->count++] = info->sticks[stick].name;
    }
    for (uint32_t button = 0; button < info->button_count; button++) {
        out->names[out->count++] = info->buttons[button].name;
    }
}

typedef struct {
    bool is_stick;
    uint32_t number;
} Control;

static Control find_control(lua_State *lua, int index) {
    InputNames inputs;
    list_names(lua, &inputs);
    const uint32_t found = (uint32_t)value_find(lua, index, inputs.names, inputs.count);
    if (found == inputs.count) {
        value_string(lua, index, "the input's name");
        mistake_unknown_name(lua, index, "game.inputs", "input", inputs.names, inputs.count);
    }
    const bool is_stick = found < inputs.stick_count;
    return (Control){is_stick, is_stick ? found : found - inputs.stick_count};
}

uint32_t input_object_check_stick(lua_State *lua, int index) {
    const Control control = find_control(lua, index);
    if (!control.is_stick) {
        mistake_raise(lua, "the input '%s' is a button; name one that is declared as a stick",
                      lua_tostring(lua, index));
    }
    return control.number;
}

uint32_t input_object_check_button(lua_State *lua, int index) {
    const Control control = find_control(lua, index);
    if (control.is_stick) {
        mistake_raise(lua, "the input '%s' is a stick; read player.input.%s.x and .y instead",
                      lua_tostring(lua, index), lua_tostring(lua, index));
    }
    return control.number;
}

static Vec2 read_stick(const InputFrame *frame, uint32_t stick) {
    return stick == POINTER ? (Vec2){(float)frame->pointer[0], (float)frame->pointer[1]}
                            : input_stick(frame, stick);
}

static void push_stick(lua_State *lua, PlayerId id, uint32_t stick) {
    copy_push_pair(lua, &STICK_CLASS, (uint64_t)id << STICK_BITS | stick,
                   read_stick(&player_object_find(lua, id)->input, stick));
}

static InputFrame frame_of_bot(lua_State *lua, PlayerId id) {
    const Player *player = player_object_find(lua, id);
    if (!player->is_bot) {
        mistake_raise(lua, "a person's input comes from their controls, and cannot be assigned; "
                           "only a bot's can");
    }
    return player->input;
}

static void write_axis(InputFrame *frame, uint32_t stick, int axis, float value) {
    if (stick == POINTER) {
        frame->pointer[axis] = (int32_t)lroundf(value);
    } else {
        frame->sticks[stick][axis] = (int8_t)lroundf(fminf(fmaxf(value, -1), 1) * INPUT_STICK_FULL);
    }
}

// The name and the value are at these places.
static void write_control(lua_State *lua, InputFrame *frame, int name, int value) {
    const Control control = find_control(lua, name);
    const char *what = lua_tostring(lua, name);
    if (control.is_stick) {
        const Vec2 push = vec2_limit(value_pair(lua, value, what), 1);
        write_axis(frame, control.number, 0, push.x);
        write_axis(frame, control.number, 1, push.y);
    } else if (value_boolean(lua, value, what)) {
        frame->buttons |= 1U << control.number;
    } else {
        frame->buttons &= ~(1U << control.number);
    }
}

static bool index_input(lua_State *lua, Object *object) {
    const PlayerId id = (PlayerId)object->id;
    const Control control = find_control(lua, 2);
    if (control.is_stick) {
        push_stick(lua, id, control.number);
    } else {
        const uint32_t buttons = player_object_find(lua, id)->input.buttons;
        lua_pushboolean(lua, (buttons >> control.number & 1) != 0);
    }
    return true;
}

static bool assign_input(lua_State *lua, Object *object) {
    const PlayerId id = (PlayerId)object->id;
    InputFrame frame = frame_of_bot(lua, id);
    write_control(lua, &frame, 2, 3);
    player_set_input(rules_of(lua)->scene, id, &frame);
    return true;
}

InputFrame input_object_read_controls(lua_State *lua, int table, const InputFrame *before) {
    InputFrame frame = input_at_rest(before);
    value_table(lua, table, "input");
    const lua_Integer count = sandbox_push_keys(lua, table);
    const int keys = lua_gettop(lua);
    for (lua_Integer position = 1; position <= count; position++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, position);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        write_control(lua, &frame, keys + 1, keys + 2);
    }
    return frame;
}

void input_object_set_all(const Access *access) {
    const InputFrame before = frame_of_bot(access->lua, access->id);
    const InputFrame frame = input_object_read_controls(access->lua, access->value, &before);
    player_set_input(access->scene, access->id, &frame);
}

void input_object_get_pointer(const Access *access) {
    if (!rules_of(access->lua)->info.uses_pointer) {
        mistake_raise(access->lua, "clients do not send their pointer to this game; declare "
                                   "game.pointer = true");
    }
    push_stick(access->lua, access->id, POINTER);
}

void input_object_set_pointer(const Access *access) {
    InputFrame frame = frame_of_bot(access->lua, access->id);
    const Vec2 pointer = value_pair(access->lua, access->value, "pointer");
    write_axis(&frame, POINTER, 0, pointer.x);
    write_axis(&frame, POINTER, 1, pointer.y);
    player_set_input(access->scene, access->id, &frame);
}

static void assign_axis(lua_State *lua, Object *object, int axis, int value) {
    const PlayerId id = (PlayerId)(object->id >> STICK_BITS);
    const uint32_t stick = object->id & ((1U << STICK_BITS) - 1);
    InputFrame frame = frame_of_bot(lua, id);
    write_axis(&frame, stick, axis, value_float(lua, value, axis ? "y" : "x"));
    player_set_input(rules_of(lua)->scene, id, &frame);
    const Vec2 now = read_stick(&frame, stick);
    ((CopyNumbers *)object)->numbers[0] = now.x;
    ((CopyNumbers *)object)->numbers[1] = now.y;
}

static void set_axis(const Access *access) {
    assign_axis(access->lua, access->object, access->field->detail, access->value);
}

static bool assign_numbered_axis(lua_State *lua, Object *object) {
    const lua_Integer key = lua_isinteger(lua, 2) ? lua_tointeger(lua, 2) : 0;
    if (key != 1 && key != 2) {
        return false;
    }
    assign_axis(lua, object, (int)key - 1, 3);
    return true;
}

// A player who is present has one such object.
static bool restore_input(lua_State *lua, uint64_t id) {
    if (id <= UINT32_MAX && player_find(rules_of(lua)->scene, (PlayerId)id)) {
        player_object_push(lua, (PlayerId)id);
        lua_getfield(lua, -1, "input");
    } else {
        object_push(lua, &INPUT_CLASS, id, sizeof(Object));
    }
    return id <= UINT32_MAX;
}

static bool restore_stick(lua_State *lua, uint64_t id) {
    copy_push_pair(lua, &STICK_CLASS, id, (Vec2){0, 0});
    return (id & ((1U << STICK_BITS) - 1)) <= POINTER;
}

const Class INPUT_CLASS = {
    .kind = KIND_INPUT,
    .name = "input",
    .phrase = "a player's input",
    .index_other = index_input,
    .assign_other = assign_input,
    .restore = restore_input,
};

static const Field STICK_FIELDS[] = {
    {"x", copy_get_number, set_axis, 0, false},
    {"y", copy_get_number, set_axis, 1, false},
};

const Class STICK_CLASS = {
    .kind = KIND_STICK,
    .name = "stick",
    .phrase = "a stick's position",
    .fields = STICK_FIELDS,
    .field_count = COUNT_OF(STICK_FIELDS),
    .metamethods = PAIR_METAMETHODS,
    .index_other = copy_index_pair,
    .assign_other = assign_numbered_axis,
    .number_count = 2,
    .restore = restore_stick,
};
