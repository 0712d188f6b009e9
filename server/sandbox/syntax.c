#include "server/sandbox/syntax.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/error.h"

enum { LINE_BYTES = 512 };

// It applies if Lua's message holds `said` and the line's code holds `written`. The first wins.
static const struct {
    const char *said;
    const char *written;
    const char *remedy;
} SLIPS[] = {
    {"near '<\\", "",
     "outside strings and comments Lua takes only plain ASCII, so look for an accent, a curly "
     "quote or an invisible character"},
    {"unfinished string", "", "close it with the same quote, on the same line"},
    {"near '!'", "!=", "write ~= for \"is not equal\""},
    {"near '!'", "", "write 'not' instead of !"},
    {"near '+'", "+=", "Lua has no +=, so write x = x + 1"},
    {"near '-'", "-=", "Lua has no -=, so write x = x - 1"},
    {"near '*'", "*=", "Lua has no *=, so write x = x * 2"},
    {"near '/'", "/=", "Lua has no /=, so write x = x / 2"},
    {"near '..'", "..=", "Lua has no ..=, so write x = x .. \"more\""},
    {"near '+'", "++", "Lua has no ++, so write x = x + 1"},
    {"near '*'", "**", "write ^ for a power"},
    {"near '&'", "&&", "write 'and' instead of &&"},
    {"near '|'", "||", "write 'or' instead of ||"},
    {"near '='", "===", "write == to compare"},
    {"near '//'", "", "a comment begins with --"},
    {"near '/'", "/*", "a comment begins with --, or lies between --[[ and ]]"},
    {"near '#'", "", "a comment begins with --"},
    {"near '['", "", "a list is written in braces, as in { 1, 2, 3 }"},
    {"'then' expected near '='", "", "write == to compare; a single = assigns"},
    {"'do' expected near '='", "", "write == to compare; a single = assigns"},
    {"'then' expected", "", "write: if CONDITION then ... end"},
    {"'do' expected", "", "write: for ... do ... end, or while CONDITION do ... end"},
    {"'=' or 'in' expected", "", "write: for i = 1, 10 do, or for _, item in ipairs(list) do"},
    {"", "elif ", "write elseif"},
    {"", "elsif ", "write elseif"},
    {"syntax error", "var ", "declare a variable with 'local'"},
    {"syntax error", "let ", "declare a variable with 'local'"},
    {"syntax error", "const ", "declare a variable with 'local'"},
    {"syntax error", "def ", "write: function name() ... end"},
    {"function arguments expected", "{", "a table's fields are written with =, as in { x = 1 }"},
    {"<name> expected", ":", "a table's fields are written with =, as in { x = 1 }"},
    {"'}' expected near ':'", "", "a table's fields are written with =, as in { x = 1 }"},
    {"function arguments expected", "",
     "a colon is for calling a method; reach a field with a dot"},
    {"'}' expected", "", "put a comma between the table's items, and close it with }"},
    {"')' expected", "", "put a comma between arguments, .. between texts, and close each ("},
    {"near '{'", "function", "a function's body takes no braces, and closes with 'end'"},
    {"<eof> expected near 'end'", "", "there is one 'end' too many, here or above; remove it"},
};

typedef struct {
    const char *next;
    const char *end;
    char code[LINE_BYTES]; // The last line read, cut to fit, without its comment or strings' text.
} Lines;

static bool read_line(Lines *lines) {
    const bool has_more = lines->next < lines->end;
    size_t size = 0;
    char quote = '\0';
    for (; lines->next < lines->end && *lines->next != '\n'; lines->next++) {
        const char letter = *lines->next;
        if (quote) {
            quote = letter == quote && lines->next[-1] != '\\' ? '\0' : quote;
        } else if (size + 1 < LINE_BYTES) {
            lines->code[size++] = letter;
            quote = letter == '"' || letter == '\'' ? letter : '\0';
        }
    }
    lines->next += lines->next < lines->end;
    lines->code[size] = '\0';
    char *comment = strstr(lines->code, "--");
    if (comment) {
        *comment = '\0';
    }
    return has_more;
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool opens_block(const char *code) {
    const bool opens = begins_with(code, "if ") || begins_with(code, "for ") ||
                       begins_with(code, "while ") || begins_with(code, "function ") ||
                       begins_with(code, "local function ");
    return opens && !strstr(code, " end");
}

// Lua pairs each `end` with the nearest block, so it blames the outermost. The indentation tells
// which one the writer left open: the first that is followed by a line no deeper than itself.
static const char *push_unclosed(lua_State *lua, Lines lines) {
    enum { DEPTH_MAX = 64 };
    struct {
        size_t indent;
        int line;
    } open[DEPTH_MAX];
    int depth = 0;
    for (int line = 1; read_line(&lines); line++) {
        const size_t indent = strspn(lines.code, " \t\r");
        const char *code = lines.code + indent;
        if (depth > 0 && begins_with(code, "else if ") && opens_block(code + strlen("else "))) {
            return lua_pushfstring(lua,
                                   "line %d has 'else if', which needs an 'end' of its own; "
                                   "write elseif",
                                   line);
        }
        if (depth > 0 && code[0] && indent <= open[depth - 1].indent) {
            const bool is_level = indent == open[depth - 1].indent;
            if (is_level && begins_with(code, "end")) {
                depth--;
            } else if (!is_level || !begins_with(code, "else")) {
                return lua_pushfstring(lua,
                                       "going by the indentation, line %d is never closed: "
                                       "add 'end' before line %d",
                                       open[depth - 1].line, line);
            }
        }
        if (opens_block(code) && depth < DEPTH_MAX) {
            open[depth].indent = indent;
            open[depth++].line = line;
        }
    }
    return lua_pushstring(lua, "add the 'end' that closes it");
}

static const char *push_remedy(lua_State *lua, const char *message, Lines lines) {
    if (strstr(message, "'end' expected") && strstr(message, "near <eof>")) {
        return push_unclosed(lua, lines);
    }
    const char *place = strcasestr(message, ".lua:");
    for (long line = place ? strtol(place + strlen(".lua:"), NULL, 10) : 0; line > 0; line--) {
        read_line(&lines);
    }
    for (size_t index = 0; index < COUNT_OF(SLIPS); index++) {
        if (strstr(message, SLIPS[index].said) && strstr(lines.code, SLIPS[index].written)) {
            return SLIPS[index].remedy;
        }
    }
    return NULL;
}

void syntax_compile(lua_State *lua, const char *path, const char *text, size_t size) {
    const int status = luaL_loadbufferx(lua, text, size, lua_pushfstring(lua, "@%s", path), "t");
    if (status == LUA_ERRSYNTAX) {
        const char *message = lua_tostring(lua, -1);
        const char *remedy = push_remedy(lua, message, (Lines){.next = text, .end = text + size});
        if (remedy) {
            lua_pushfstring(lua, "%s; %s", message, remedy);
        }
    }
    if (status != LUA_OK) {
        lua_error(lua);
    }
    lua_remove(lua, -2);
}
