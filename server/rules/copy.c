#include "server/rules/copy.h"

#include "server/rules/mistake.h"

static _Noreturn void refuse_write(lua_State *lua) {
    mistake_raise(lua, "this value is only a copy, so writing into it would change nothing; assign "
                       "a whole new one, as in scene.gravity = { 0, -900 }");
}

static void set_number(const Access *access) {
    refuse_write(access->lua);
}

static bool assign_other(lua_State *lua, Object *object) {
    (void)object;
    refuse_write(lua);
}

void copy_get_number(const Access *access) {
    const CopyNumbers *copy = (const CopyNumbers *)access->object;
    lua_pushnumber(access->lua, (double)copy->numbers[access->field->detail]);
}

bool copy_index_pair(lua_State *lua, Object *object) {
    if (!lua_isinteger(lua, 2)) {
        return false;
    }
    const lua_Integer key = lua_tointeger(lua, 2);
    if (key == 1 || key == 2) {
        lua_pushnumber(lua, (double)((const CopyNumbers *)object)->numbers[key - 1]);
    } else {
        lua_pushnil(lua);
    }
    return true;
}

static bool index_contents(lua_State *lua, Object *object) {
    (void)object;
    lua_getiuservalue(lua, 1, 1);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return true;
}

static int measure(lua_State *lua) {
    copy_unwrap(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

// Its upvalues are the contents, their keys, and how many have been given.
static int step(lua_State *lua) {
    const lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3)) + 1;
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(3));
    lua_rawgeti(lua, lua_upvalueindex(2), position);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, lua_upvalueindex(1));
    return 2;
}

static int walk(lua_State *lua) {
    lua_settop(lua, 1);
    copy_unwrap(lua, 1);
    sandbox_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step, 3);
    return 1;
}

const luaL_Reg PAIR_METAMETHODS[] = {{"__len", measure}, {"__pairs", walk}, {NULL, NULL}};

static const Field PAIR_FIELDS[] = {
    {"x", copy_get_number, set_number, 0, false},
    {"y", copy_get_number, set_number, 1, false},
};

static const Field HIT_FIELDS[] = {
    {"x", copy_get_number, set_number, 0, false},
    {"y", copy_get_number, set_number, 1, false},
    {"normal_x", copy_get_number, set_number, 2, false},
    {"normal_y", copy_get_number, set_number, 3, false},
    {"impulse", copy_get_number, set_number, 4, false},
};

const Class PAIR_CLASS = {
    .kind = KIND_PAIR,
    .name = "pair",
    .phrase = "a pair of numbers",
    .fields = PAIR_FIELDS,
    .field_count = COUNT_OF(PAIR_FIELDS),
    .metamethods = PAIR_METAMETHODS,
    .index_other = copy_index_pair,
    .assign_other = assign_other,
    .number_count = 2,
};

const Class HIT_CLASS = {
    .kind = KIND_HIT,
    .name = "hit",
    .phrase = "a hit",
    .fields = HIT_FIELDS,
    .field_count = COUNT_OF(HIT_FIELDS),
    .assign_other = assign_other,
    .number_count = 5,
};

const Class COPY_CLASS = {
    .kind = KIND_COPY,
    .name = "copy",
    .phrase = "a copy of a table",
    .metamethods = PAIR_METAMETHODS,
    .user_values = 1,
    .index_other = index_contents,
    .assign_other = assign_other,
};

void copy_push_pair(lua_State *lua, const Class *class, uint64_t id, Vec2 pair) {
    CopyNumbers *copy = object_push(lua, class, id, sizeof *copy + 2 * sizeof(float));
    copy->numbers[0] = pair.x;
    copy->numbers[1] = pair.y;
}

void copy_push_hit(lua_State *lua, const Hit *hit) {
    const float numbers[] = {hit->point.x, hit->point.y, hit->normal.x, hit->normal.y,
                             hit->impulse};
    CopyNumbers *copy = object_push(lua, &HIT_CLASS, 0, sizeof *copy + sizeof numbers);
    memcpy(copy->numbers, numbers, sizeof numbers);
}

void copy_wrap(lua_State *lua) {
    object_push(lua, &COPY_CLASS, 0, sizeof(Object));
    lua_insert(lua, -2);
    lua_setiuservalue(lua, -2, 1);
}

bool copy_unwrap(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const Object *object = object_at(lua, index);
    const ObjectKind kind = object ? object->class->kind : KIND_COUNT;
    if (kind == KIND_COPY) {
        lua_getiuservalue(lua, index, 1);
    } else if (kind == KIND_PAIR || kind == KIND_STICK) {
        lua_createtable(lua, 2, 0);
        for (int axis = 0; axis < 2; axis++) {
            lua_pushnumber(lua, (double)((const CopyNumbers *)object)->numbers[axis]);
            lua_rawseti(lua, -2, axis + 1);
        }
    } else {
        return false;
    }
    lua_replace(lua, index);
    return true;
}
