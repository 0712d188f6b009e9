// The string functions that take a pattern.
#include <string.h>

#include "server/sandbox/pattern.h"

enum { SEARCH_UNITS = 8 };

typedef struct {
    const char *start;
    const char *end; // NULL when nothing was found.
} Span;

static void begin_matching(lua_State *lua, int subject, int pattern, Matcher *matcher) {
    size_t size;
    matcher->sandbox = sandbox_of(lua);
    matcher->subject = luaL_checklstring(lua, subject, &size);
    matcher->subject_end = matcher->subject + size;
    matcher->pattern = luaL_checklstring(lua, pattern, &size);
    matcher->pattern_end = matcher->pattern + size;
    matcher->capture_count = 0;
    matcher->open_captures = 0;
    limits_spend(matcher->sandbox, SEARCH_UNITS);
}

static bool take_anchor(Matcher *matcher) {
    const bool anchored = *matcher->pattern == '^';
    matcher->pattern += anchored;
    return anchored;
}

// The third argument, as an offset. It may lie past the end.
static lua_Integer starting_offset(lua_State *lua) {
    const lua_Integer size = (lua_Integer)lua_rawlen(lua, 1);
    const lua_Integer given = luaL_optinteger(lua, 3, 1);
    if (given > 0) {
        return given - 1;
    }
    return given == 0 || given < -size ? 0 : size + given;
}

// The first match from `from` on that does not end at `last_end`, where the one before it did.
static Span scan(Matcher *matcher, const char *from, bool anchored, const char *last_end) {
    for (const char *start = from;; start++) {
        const char *end = pattern_match(matcher, start);
        if (end && end != last_end) {
            return (Span){start, end};
        }
        if (anchored || start == matcher->subject_end) {
            return (Span){NULL, NULL};
        }
    }
}

static Span scan_plainly(const Matcher *matcher, const char *from) {
    const size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
    const char *start = memmem(from, (size_t)(matcher->subject_end - from), matcher->pattern, size);
    const size_t passed = (size_t)((start ? start : matcher->subject_end) - from);
    limits_spend(matcher->sandbox, (uint32_t)((passed + size) / BYTES_PER_UNIT));
    return (Span){start, start ? start + size : NULL};
}

static bool is_plain(const Matcher *matcher) {
    const size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
    limits_spend(matcher->sandbox, (uint32_t)size);
    for (size_t i = 0; i < size; i++) {
        if (matcher->pattern[i] && strchr("^$*+?.([%-", matcher->pattern[i])) {
            return false;
        }
    }
    return true;
}

// With no captures, the whole match stands in for the first.
static void push_capture(lua_State *lua, const Matcher *matcher, int index, Span whole) {
    if (matcher->open_captures >> index & 1) {
        luaL_error(lua, "unfinished capture");
    }
    const Capture capture =
        matcher->capture_count > 0 ? matcher->captures[index] : (Capture){whole.start, whole.end};
    if (capture.end) {
        lua_pushlstring(lua, capture.start, (size_t)(capture.end - capture.start));
    } else {
        lua_pushinteger(lua, capture.start - matcher->subject + 1);
    }
}

static int push_captures(lua_State *lua, const Matcher *matcher, Span whole) {
    const int count = matcher->capture_count > 0 ? matcher->capture_count : 1;
    luaL_checkstack(lua, count, "too many captures");
    for (int i = 0; i < count; i++) {
        push_capture(lua, matcher, i, whole);
    }
    return count;
}

static int search_once(lua_State *lua, bool wants_place) {
    Matcher matcher;
    begin_matching(lua, 1, 2, &matcher);
    const lua_Integer offset = starting_offset(lua);
    Span found = {NULL, NULL};
    if (offset <= matcher.subject_end - matcher.subject) {
        const char *from = matcher.subject + offset;
        found = wants_place && (lua_toboolean(lua, 4) || is_plain(&matcher))
                    ? scan_plainly(&matcher, from)
                    : scan(&matcher, from, take_anchor(&matcher), NULL);
    }
    if (!found.end) {
        lua_pushnil(lua);
        return 1;
    }
    if (!wants_place) {
        return push_captures(lua, &matcher, found);
    }
    lua_pushinteger(lua, found.start - matcher.subject + 1);
    lua_pushinteger(lua, found.end - matcher.subject);
    return 2 + (matcher.capture_count > 0 ? push_captures(lua, &matcher, found) : 0);
}

int search_find(lua_State *lua) {
    return search_once(lua, true);
}

int search_match(lua_State *lua) {
    return search_once(lua, false);
}

enum { EACH_SUBJECT = 1, EACH_PATTERN, EACH_OFFSET, EACH_HAS_MATCHED };

static int next_match(lua_State *lua) {
    Matcher matcher;
    begin_matching(lua, lua_upvalueindex(EACH_SUBJECT), lua_upvalueindex(EACH_PATTERN), &matcher);
    const lua_Integer offset = lua_tointeger(lua, lua_upvalueindex(EACH_OFFSET));
    if (offset > matcher.subject_end - matcher.subject) {
        return 0;
    }
    const char *from = matcher.subject + offset;
    const bool has_matched = lua_toboolean(lua, lua_upvalueindex(EACH_HAS_MATCHED));
    const Span found = scan(&matcher, from, false, has_matched ? from : NULL);
    if (!found.end) {
        return 0;
    }
    lua_pushinteger(lua, found.end - matcher.subject);
    lua_replace(lua, lua_upvalueindex(EACH_OFFSET));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(EACH_HAS_MATCHED));
    return push_captures(lua, &matcher, found);
}

int search_gmatch(lua_State *lua) {
    luaL_checkstring(lua, 1);
    luaL_checkstring(lua, 2);
    const lua_Integer offset = starting_offset(lua);
    lua_settop(lua, 2);
    lua_pushinteger(lua, offset);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, next_match, EACH_HAS_MATCHED);
    return 1;
}

enum { GSUB_REPLACEMENT = 3, GSUB_LIMIT };

static void add_text(lua_State *lua, luaL_Buffer *out, const char *start, const char *end) {
    const size_t size = (size_t)(end - start);
    limits_check_string(lua, luaL_bufflen(out) + size);
    sandbox_charge(lua, 1 + size / BYTES_PER_UNIT);
    luaL_addlstring(out, start, size);
}

static void add_top(lua_State *lua, luaL_Buffer *out) {
    size_t size;
    lua_tolstring(lua, -1, &size);
    limits_check_string(lua, luaL_bufflen(out) + size);
    sandbox_charge(lua, SEARCH_UNITS + size / BYTES_PER_UNIT);
    luaL_addvalue(out);
}

static void add_template(lua_State *lua, luaL_Buffer *out, const Matcher *matcher, Span found) {
    size_t size;
    const char *rest = lua_tolstring(lua, GSUB_REPLACEMENT, &size);
    const char *end = rest + size;
    for (const char *mark; (mark = memchr(rest, '%', (size_t)(end - rest))); rest = mark + 2) {
        add_text(lua, out, rest, mark);
        const int index = mark[1] - '1';
        if (mark[1] == '%') {
            add_text(lua, out, mark, mark + 1);
        } else if (mark[1] == '0') {
            add_text(lua, out, found.start, found.end);
        } else if (index < 0 || index > 8) {
            luaL_error(lua, "invalid use of '%%' in replacement string");
        } else if (index > 0 && index >= matcher->capture_count) {
            luaL_error(lua, "invalid capture index %%%d in replacement string", index + 1);
        } else {
            push_capture(lua, matcher, index, found);
            add_top(lua, out);
        }
    }
    add_text(lua, out, rest, end);
}

static void add_replacement(lua_State *lua, luaL_Buffer *out, const Matcher *matcher, Span found) {
    if (lua_isstring(lua, GSUB_REPLACEMENT)) {
        add_template(lua, out, matcher, found);
        return;
    }
    if (lua_istable(lua, GSUB_REPLACEMENT)) {
        push_capture(lua, matcher, 0, found);
        lua_gettable(lua, GSUB_REPLACEMENT);
    } else {
        lua_pushvalue(lua, GSUB_REPLACEMENT);
        lua_call(lua, push_captures(lua, matcher, found), 1);
    }
    if (lua_isstring(lua, -1)) {
        add_top(lua, out);
    } else if (lua_toboolean(lua, -1)) {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    } else {
        lua_pop(lua, 1);
        add_text(lua, out, found.start, found.end);
    }
}

int search_gsub(lua_State *lua) {
    Matcher matcher;
    begin_matching(lua, 1, 2, &matcher);
    luaL_argexpected(lua,
                     lua_isstring(lua, GSUB_REPLACEMENT) || lua_istable(lua, GSUB_REPLACEMENT) ||
                         lua_isfunction(lua, GSUB_REPLACEMENT),
                     GSUB_REPLACEMENT, "string/function/table");
    const lua_Integer limit = luaL_optinteger(lua, GSUB_LIMIT, LUA_MAXINTEGER);
    const bool anchored = take_anchor(&matcher);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    const char *rest = matcher.subject;
    lua_Integer count = 0;
    for (; count < limit && !(anchored && count > 0); count++) {
        const Span found = scan(&matcher, rest, anchored, count > 0 ? rest : NULL);
        if (!found.end) {
            break;
        }
        add_text(lua, &out, rest, found.start);
        add_replacement(lua, &out, &matcher, found);
        rest = found.end;
    }
    add_text(lua, &out, rest, matcher.subject_end);
    luaL_pushresult(&out);
    lua_pushinteger(lua, count);
    return 2;
}
