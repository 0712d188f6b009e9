#include "server/rules/action_object.h"

#include "server/rules/habits.h"
#include "server/rules/handler.h"
#include "server/rules/mistake.h"
#include "server/rules/sound_binding.h"
#include "server/rules/value.h"
#include "shared/node/flipbook.h"

enum { BYTES_PER_WORK = 16, WORK_TO_MAKE = 30 };

typedef struct {
    Object object;
    Action *action;
} ActionObject;

Action *action_object_check(lua_State *lua, int index, const char *what) {
    if (lua_iscfunction(lua, index)) {
        mistake_raise(lua, "%s is a function; call it to make an action, as in action.remove()",
                      what);
    }
    return ((ActionObject *)object_check(lua, index, &ACTION_CLASS, what))->action;
}

// Pushes an object first, so that the action has an owner before anything else can raise.
static Action **push_owner(lua_State *lua) {
    sandbox_charge(lua, WORK_TO_MAKE);
    return &((ActionObject *)object_push(lua, &ACTION_CLASS, 0, sizeof(ActionObject)))->action;
}

static int finish(lua_State *lua, Status status) {
    mistake_check(lua, status);
    // Weight that Lua can see makes a big action count towards the cap on memory, and be collected
    // as promptly as a big table.
    const size_t bytes = action_bytes(((ActionObject *)lua_touserdata(lua, -1))->action);
    sandbox_charge(lua, bytes / BYTES_PER_WORK);
    if (bytes > 8 * sizeof(ActionObject)) {
        lua_newuserdatauv(lua, bytes, 0);
        lua_setiuservalue(lua, -2, 1);
    }
    return 1;
}

void action_object_push(lua_State *lua, Action *action) {
    Action **owner = push_owner(lua);
    *owner = action_retain(action);
    finish(lua, STATUS_OK);
}

static double read_delay(lua_State *lua, int options) {
    return value_push_option(lua, options, "delay") ? value_number(lua, -1, "delay") : 0;
}

// The seconds and the options that end most constructors' arguments.
typedef struct {
    double seconds;
    ActionOptions options;
} Timing;

static Timing read_timing(lua_State *lua, int index) {
    static const char *const names[] = {"delay", "ease"};
    Timing timing = {.seconds = value_number(lua, index, "the number of seconds")};
    if (!lua_isnoneornil(lua, index + 1)) {
        value_options(lua, index + 1, "an action's table of options", names, COUNT_OF(names));
        timing.options.delay = read_delay(lua, index + 1);
        if (value_push_option(lua, index + 1, "ease")) {
            timing.options.easing =
                (Easing)value_choice(lua, -1, "ease", EASING_NAMES, EASING_COUNT);
        }
    }
    return timing;
}

static int tween_to(lua_State *lua, const ActionTarget *targets, uint32_t count, int timing_index) {
    const Timing timing = read_timing(lua, timing_index);
    return finish(lua, action_tween(targets, count, timing.seconds, timing.options, push_owner(lua),
                                    mistake_error(lua)));
}

static uint32_t read_color(lua_State *lua, int index, ActionTarget *targets) {
    float color[3];
    value_color(lua, index, "color", color);
    for (int channel = 0; channel < 3; channel++) {
        targets[channel] =
            (ActionTarget){(NumberField)(NUMBER_RED + channel), (double)color[channel]};
    }
    return 3;
}

static int tween(lua_State *lua) {
    enum { SCALE, ANCHOR, COLOR, FIRST_PLAIN };
    static const char *const names[] = {
        "scale",   "anchor",  "color", "x",     "y",      "z",           "rotation",
        "scale_x", "scale_y", "alpha", "width", "height", "color_blend",
    };
    static const NumberField plain[] = {
        NUMBER_X,       NUMBER_Y,     NUMBER_Z,     NUMBER_ROTATION, NUMBER_SCALE_X,
        NUMBER_SCALE_Y, NUMBER_ALPHA, NUMBER_WIDTH, NUMBER_HEIGHT,   NUMBER_COLOR_BLEND,
    };
    value_options(lua, 1, "a tween's table of fields", names, COUNT_OF(names));
    ActionTarget targets[NUMBER_COUNT + 2];
    uint32_t count = 0;
    for (size_t key = 0; key < COUNT_OF(names); key++, lua_pop(lua, 1)) {
        if (!value_push_option(lua, 1, names[key])) {
            continue;
        }
        if (key == COLOR) {
            count += read_color(lua, -1, targets + count);
        } else if (key == ANCHOR) {
            const Vec2 anchor = value_pair(lua, -1, "anchor");
            targets[count++] = (ActionTarget){NUMBER_ANCHOR_X, (double)anchor.x};
            targets[count++] = (ActionTarget){NUMBER_ANCHOR_Y, (double)anchor.y};
        } else if (key == SCALE) {
            const double scale = value_number(lua, -1, "scale");
            targets[count++] = (ActionTarget){NUMBER_SCALE_X, scale};
            targets[count++] = (ActionTarget){NUMBER_SCALE_Y, scale};
        } else {
            habits_check_number(lua, -1, (int)plain[key - FIRST_PLAIN], names[key]);
            targets[count++] =
                (ActionTarget){plain[key - FIRST_PLAIN], value_number(lua, -1, names[key])};
        }
    }
    return tween_to(lua, targets, count, 2);
}

static int move_to(lua_State *lua) {
    const double x = value_number(lua, 1, "x");
    const ActionTarget targets[] = {{NUMBER_X, x}, {NUMBER_Y, value_number(lua, 2, "y")}};
    return tween_to(lua, targets, 2, 3);
}

static int rotate_to(lua_State *lua) {
    habits_check_number(lua, 1, NUMBER_ROTATION, "rotate_to");
    return tween_to(lua, &(ActionTarget){NUMBER_ROTATION, value_number(lua, 1, "the angle")}, 1, 2);
}

static int scale_to(lua_State *lua) {
    const double scale = value_number(lua, 1, "the scale");
    const ActionTarget targets[] = {{NUMBER_SCALE_X, scale}, {NUMBER_SCALE_Y, scale}};
    return tween_to(lua, targets, 2, 2);
}

static int fade_to(lua_State *lua) {
    return tween_to(lua, &(ActionTarget){NUMBER_ALPHA, value_number(lua, 1, "the alpha")}, 1, 2);
}

static int fade_in(lua_State *lua) {
    return tween_to(lua, &(ActionTarget){NUMBER_ALPHA, 1}, 1, 1);
}

static int fade_out(lua_State *lua) {
    return tween_to(lua, &(ActionTarget){NUMBER_ALPHA, 0}, 1, 1);
}

static int colorize(lua_State *lua) {
    ActionTarget targets[4];
    read_color(lua, 1, targets);
    targets[3] = (ActionTarget){NUMBER_COLOR_BLEND, value_number(lua, 2, "the blend")};
    return tween_to(lua, targets, 4, 3);
}

static int resize(lua_State *lua) {
    const double width = value_number(lua, 1, "the width");
    const ActionTarget targets[] = {{NUMBER_WIDTH, width},
                                    {NUMBER_HEIGHT, value_number(lua, 2, "the height")}};
    return tween_to(lua, targets, 2, 3);
}

static int move_by(lua_State *lua) {
    const double x = value_number(lua, 1, "x");
    const double y = value_number(lua, 2, "y");
    const Timing timing = read_timing(lua, 3);
    return finish(lua, action_move_by(x, y, timing.seconds, timing.options, push_owner(lua),
                                      mistake_error(lua)));
}

static int rotate_by(lua_State *lua) {
    habits_check_number(lua, 1, NUMBER_ROTATION, "rotate_by");
    const double angle = value_number(lua, 1, "the angle");
    const Timing timing = read_timing(lua, 2);
    return finish(lua, action_rotate_by(angle, timing.seconds, timing.options, push_owner(lua),
                                        mistake_error(lua)));
}

static int follow(lua_State *lua) {
    value_list(lua, 1, "the path", 2 * ACTION_POINTS_MAX);
    const Timing timing = read_timing(lua, 2);
    uint32_t count = 0;
    const Vec2 *points = value_points(lua, 1, "the path", ACTION_POINTS_MAX, &count);
    return finish(lua, action_follow(points, count, timing.seconds, timing.options, push_owner(lua),
                                     mistake_error(lua)));
}

static ActionFrame frame_of(lua_State *lua, uint32_t number, double seconds) {
    const CatalogTexture *texture = catalog_texture(rules_of(lua)->options.source->catalog, number);
    return (ActionFrame){number, texture->width, texture->height, seconds};
}

static uint32_t read_listed_frames(lua_State *lua, ActionFrame *frames) {
    const uint32_t count = value_list(lua, 1, "the list of textures", FLIPBOOK_FRAMES_MAX);
    const double seconds = value_number(lua, 2, "the seconds for each frame");
    for (uint32_t index = 0; index < count; index++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 1, index + 1);
        frames[index] = frame_of(lua, value_texture(lua, -1), seconds);
    }
    return count;
}

static uint32_t read_tagged_frames(lua_State *lua, ActionFrame *frames) {
    const char *name = value_string(lua, 1, "the tag");
    CatalogTag tag;
    mistake_check(
        lua, catalog_tag(rules_of(lua)->options.source->catalog, name, &tag, mistake_error(lua)));
    if (tag.count > FLIPBOOK_FRAMES_MAX) {
        mistake_raise(lua,
                      "the tag \"%s\" shows %u frames, and an animation has at most %d; split "
                      "it, or repeat it with action.times",
                      name, tag.count, FLIPBOOK_FRAMES_MAX);
    }
    const bool is_timed = !lua_isnil(lua, 2);
    const double seconds = is_timed ? value_number(lua, 2, "the seconds for each frame") : 0;
    for (uint32_t index = 0; index < tag.count; index++) {
        const CatalogStep step = tag.steps[index];
        if (!is_timed && step.microseconds == 0) {
            mistake_raise(lua,
                          "the tag \"%s\" has a frame with no duration; give the seconds for "
                          "each, as in action.animate(\"%s\", 0.1)",
                          name, name);
        }
        frames[index] = frame_of(lua, step.texture, is_timed ? seconds : step.microseconds / 1e6);
    }
    return tag.count;
}

static int animate(lua_State *lua) {
    static const char *const names[] = {"delay", "resize", "restore"};
    const bool is_tag = lua_type(lua, 1) == LUA_TSTRING;
    if (is_tag && (lua_gettop(lua) == 1 || lua_istable(lua, 2))) { // The seconds are left out.
        lua_pushnil(lua);
        lua_insert(lua, 2);
    }
    ActionFrame frames[FLIPBOOK_FRAMES_MAX];
    const uint32_t count = (is_tag ? read_tagged_frames : read_listed_frames)(lua, frames);
    AnimateOptions options = {0};
    if (!lua_isnoneornil(lua, 3)) {
        value_options(lua, 3, "animate's table of options", names, COUNT_OF(names));
        options.delay = read_delay(lua, 3);
        options.resize = value_push_option(lua, 3, "resize") && value_boolean(lua, -1, "resize");
        options.restore = value_push_option(lua, 3, "restore") && value_boolean(lua, -1, "restore");
    }
    return finish(lua, action_animate(frames, count, options, push_owner(lua), mistake_error(lua)));
}

static int wait_for(lua_State *lua) {
    const double seconds = value_number(lua, 1, "the number of seconds");
    return finish(lua, action_wait(seconds, push_owner(lua), mistake_error(lua)));
}

static int combine(lua_State *lua, Status (*make)(Action *const *, uint32_t, Action **, Error *)) {
    const uint32_t count = value_list(lua, 1, "its argument", ACTION_PARTS_MAX);
    Action **parts = lua_newuserdatauv(lua, count * sizeof *parts, 0);
    for (uint32_t index = 0; index < count; index++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 1, index + 1);
        parts[index] = action_object_check(lua, -1, "each entry");
    }
    return finish(lua, make(parts, count, push_owner(lua), mistake_error(lua)));
}

static int sequence(lua_State *lua) {
    return combine(lua, action_sequence);
}

static int group(lua_State *lua) {
    return combine(lua, action_group);
}

static int times(lua_State *lua) {
    const lua_Integer count = value_integer(lua, 1, "the count", 0, INT32_MAX);
    Action *part = action_object_check(lua, 2, "what it repeats");
    return finish(lua, action_times(count, part, push_owner(lua), mistake_error(lua)));
}

static int forever(lua_State *lua) {
    Action *part = action_object_check(lua, 1, "what it repeats");
    return finish(lua, action_forever(part, push_owner(lua), mistake_error(lua)));
}

static int reversed(lua_State *lua) {
    Action *part = action_object_check(lua, 1, "what it reverses");
    return finish(lua, action_reversed(part, push_owner(lua), mistake_error(lua)));
}

static int call(lua_State *lua) {
    handler_check(lua, 1, "the handler");
    Action **owner = push_owner(lua);
    lua_insert(lua, 1);
    const Status status = action_call(handler_check_call(lua, 2), owner, mistake_error(lua));
    lua_settop(lua, 1);
    return finish(lua, status);
}

static int custom(lua_State *lua) {
    const Handler handler = handler_check(lua, 1, "the handler");
    const double seconds = value_number(lua, 2, "the number of seconds");
    return finish(lua, action_custom(handler, seconds, push_owner(lua), mistake_error(lua)));
}

static int sound(lua_State *lua) {
    const SoundEffect effect = sound_binding_read_effect(lua, 1);
    return finish(lua,
                  action_sound(effect.name, effect.volume, push_owner(lua), mistake_error(lua)));
}

static int remove_node(lua_State *lua) {
    return finish(lua, action_remove(push_owner(lua), mistake_error(lua)));
}

// Nothing can change an action, so two values may share one.
static int clone_action(lua_State *lua) {
    Action *original = ((ActionObject *)object_self(lua, &ACTION_CLASS))->action;
    Action **owner = push_owner(lua);
    *owner = action_retain(original);
    return finish(lua, STATUS_OK);
}

static int collect(lua_State *lua) {
    ActionObject *object = lua_touserdata(lua, 1);
    action_release(object->action);
    object->action = NULL;
    return 0;
}

static void get_seconds(const Access *access) {
    lua_pushnumber(access->lua, action_seconds(((ActionObject *)access->object)->action));
}

static const Field FIELDS[] = {{"seconds", get_seconds, NULL, 0, false}};
static const luaL_Reg METHODS[] = {{"clone", clone_action}, {NULL, NULL}};
static const luaL_Reg METAMETHODS[] = {{"__gc", collect}, {NULL, NULL}};

const Class ACTION_CLASS = {
    .kind = KIND_ACTION,
    .name = "action",
    .phrase = "an action",
    .fields = FIELDS,
    .field_count = COUNT_OF(FIELDS),
    .methods = METHODS,
    .metamethods = METAMETHODS,
    .user_values = 1,
    .unknown_hint = "start it with node:run(...), which gives a handle that can cancel it",
};

static int refuse_unknown(lua_State *lua) {
    mistake_unknown_key(lua, 2, "action", "function", 1);
}

void action_object_install(lua_State *lua) {
    static const luaL_Reg constructors[] = {
        {"tween", tween},         {"move_to", move_to},     {"move_by", move_by},
        {"rotate_to", rotate_to}, {"rotate_by", rotate_by}, {"scale_to", scale_to},
        {"fade_to", fade_to},     {"fade_in", fade_in},     {"fade_out", fade_out},
        {"colorize", colorize},   {"resize", resize},       {"follow", follow},
        {"animate", animate},     {"wait", wait_for},       {"sequence", sequence},
        {"group", group},         {"times", times},         {"forever", forever},
        {"reversed", reversed},   {"call", call},           {"custom", custom},
        {"sound", sound},         {"remove", remove_node},  {NULL, NULL},
    };
    lua_createtable(lua, 0, COUNT_OF(constructors) - 1);
    luaL_setfuncs(lua, constructors, 0);
    lua_createtable(lua, 0, 2);
    lua_pushliteral(lua, "action");
    lua_setfield(lua, -2, "__metatable");
    lua_pushcfunction(lua, refuse_unknown);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "action");
}
