// Finds the line that probably changed a local or a table. Lua cannot report such a write when it
// happens without slowing every other, so this reads the source of the recorded functions.
#include <ctype.h>
#include <string.h>

#include "server/sandbox/internal.h"

// Added up for each line.
enum { SCORE_MENTION = 1, SCORE_FIELD_ASSIGNED = 2, SCORE_WRITTEN = 4 };

typedef struct {
    const char *start;
    const char *end;
} Line;

typedef struct {
    const char *path;
    int line;
    int score;
} Suspect;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// Where the next whole `word` from `from` on ends, or NULL.
static const char *after_word(Line line, const char *from, const char *word) {
    const size_t size = word ? strlen(word) : 0;
    for (; size > 0 && (from = memmem(from, (size_t)(line.end - from), word, size)); from++) {
        if ((from == line.start || !is_word_byte(from[-1])) &&
            (from + size == line.end || !is_word_byte(from[size]))) {
            return from + size;
        }
    }
    return NULL;
}

// Whether only fields, indexes and further targets lie between `at` and an "=".
static bool leads_to_assignment(Line line, const char *at) {
    int depth = 0;
    bool name_may_follow = false;
    for (; at < line.end; at++) {
        if (*at == '[' || *at == ']') {
            depth += *at == '[' ? 1 : -1;
            if (depth < 0) {
                return false;
            }
        } else if (depth > 0) {
            continue;
        } else if (*at == '.' || *at == ',') {
            name_may_follow = true;
        } else if (isspace((unsigned char)*at)) {
            name_may_follow = name_may_follow && !is_word_byte(at[-1]);
        } else if (!name_may_follow || !is_word_byte(*at)) {
            return *at == '=' && (at + 1 == line.end || at[1] != '=');
        }
    }
    return false;
}

static bool assigns(Line line, const char *word, bool as_field) {
    for (const char *at = line.start; (at = after_word(line, at, word));) {
        const char *start = at - strlen(word);
        const bool is_field = start > line.start && start[-1] == '.';
        if (is_field == as_field && leads_to_assignment(line, at)) {
            return true;
        }
    }
    return false;
}

static bool passes_to_writer(Line line, const char *name) {
    static const char *const WRITERS[] = {"insert", "move",         "rawset",
                                          "remove", "setmetatable", "sort"};
    for (size_t i = 0; i < COUNT_OF(WRITERS); i++) {
        const char *call = after_word(line, line.start, WRITERS[i]);
        if (call) {
            const char *comma = memchr(call, ',', (size_t)(line.end - call));
            if (after_word((Line){call, comma ? comma : line.end}, call, name)) {
                return true;
            }
        }
    }
    return false;
}

static int score_line(Line line, Clue clue) {
    const char *comment = memmem(line.start, (size_t)(line.end - line.start), "--", 2);
    line.end = comment ? comment : line.end;
    const bool written =
        assigns(line, clue.name, false) ||
        (!clue.local && (assigns(line, clue.name, true) || passes_to_writer(line, clue.name)));
    return (after_word(line, line.start, clue.name) ? SCORE_MENTION : 0) +
           (assigns(line, clue.field, true) ? SCORE_FIELD_ASSIGNED : 0) +
           (written ? SCORE_WRITTEN : 0);
}

static void search_function(const SandboxFile *file, const lua_Debug *function, Clue clue,
                            Suspect *best) {
    const char *end = file->text + file->size;
    const char *start = file->text;
    for (int number = 1; number <= function->lastlinedefined && start < end; number++) {
        Line line = {start, start};
        while (line.end < end && *line.end != '\n' && *line.end != '\r') {
            line.end++;
        }
        const int score = number >= function->linedefined ? score_line(line, clue) : 0;
        if (score > best->score) {
            *best = (Suspect){file->path, number, score};
        }
        const bool is_crlf = end - line.end >= 2 && memcmp(line.end, "\r\n", 2) == 0;
        start = line.end + (line.end < end) + is_crlf;
    }
}

// Whether the function on top of the stack can reach the local.
static bool shares(lua_State *lua, const void *local) {
    const void *id;
    for (int number = 1; (id = lua_upvalueid(lua, -1, number)); number++) {
        if (id == local) {
            return true;
        }
    }
    return false;
}

const char *blame_push_place(lua_State *lua, Clue clue) {
    const Sandbox *sandbox = sandbox_of(lua);
    Suspect best = {.path = sandbox->main_path};
    lua_Debug previous = {0};
    for (uint32_t i = 0; i < sandbox->ledger.records.count; i++) {
        if (ledger_push(lua, sandbox->ledger.records.items[i].object) != LUA_TFUNCTION ||
            (clue.local && !shares(lua, clue.local))) {
            lua_pop(lua, 1);
            continue;
        }
        lua_Debug function;
        lua_getinfo(lua, ">S", &function);
        // A loop may have made thousands of closures from one piece of source.
        const bool is_repeat =
            function.source == previous.source && function.linedefined == previous.linedefined;
        const SandboxFile *file = is_repeat ? NULL : modules_find(sandbox, function.source + 1);
        if (file) {
            search_function(file, &function, clue, &best);
        }
        previous = function;
    }
    return best.line > 0 ? lua_pushfstring(lua, "%s:%d", best.path, best.line)
                         : lua_pushstring(lua, best.path ? best.path : "the rules");
}
