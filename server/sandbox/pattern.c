#include "server/sandbox/pattern.h"

#include <ctype.h>
#include <string.h>

enum { CHOICES_MAX = 200, SET_BYTES_PER_UNIT = 4 };

// How far one attempt has come. It is passed by value, so backtracking has nothing to undo.
typedef struct {
    const char *at;
    const char *item;
    int capture_count;
    uint32_t open_captures; // One bit each.
    int choices;            // The repetitions being tried, each of which is a C call.
} Attempt;

// The part of a pattern that stands for one byte: "a", ".", "%d" or "[^%s,]".
typedef struct {
    const char *start;
    const char *end;
} Class;

_Noreturn static void refuse(const Matcher *matcher, const char *reason) {
    luaL_error(matcher->sandbox->lua, "%s", reason);
    abort();
}

static Class read_class(const Matcher *matcher, const char *start) {
    const char *last = start;
    if (*start == '[') {
        last += start[1] == '^' ? 2 : 1;
        // A "]" that comes first is a member, not the end.
        for (bool first = true; last < matcher->pattern_end && (first || *last != ']');
             first = false) {
            last += *last == '%' && last + 1 < matcher->pattern_end ? 2 : 1;
        }
        if (last >= matcher->pattern_end) {
            refuse(matcher, "malformed pattern (missing ']')");
        }
        limits_spend(matcher->sandbox, (uint32_t)(last - start) / SET_BYTES_PER_UNIT);
    } else if (*start == '%' && ++last == matcher->pattern_end) {
        refuse(matcher, "malformed pattern (ends with '%')");
    }
    return (Class){start, last + 1};
}

// The server never leaves the C locale, so these are ASCII's classes.
static bool escape_has(unsigned char letter, unsigned char byte) {
    bool member;
    switch (tolower(letter)) {
    case 'a':
        member = isalpha(byte);
        break;
    case 'c':
        member = iscntrl(byte);
        break;
    case 'd':
        member = isdigit(byte);
        break;
    case 'g':
        member = isgraph(byte);
        break;
    case 'l':
        member = islower(byte);
        break;
    case 'p':
        member = ispunct(byte);
        break;
    case 's':
        member = isspace(byte);
        break;
    case 'u':
        member = isupper(byte);
        break;
    case 'w':
        member = isalnum(byte);
        break;
    case 'x':
        member = isxdigit(byte);
        break;
    case 'z':
        member = byte == 0;
        break;
    default:
        return letter == byte;
    }
    return isupper(letter) ? !member : member;
}

static bool set_has(Class set, unsigned char byte) {
    const bool inverted = set.start[1] == '^';
    const unsigned char *member = (const unsigned char *)set.start + (inverted ? 2 : 1);
    const unsigned char *end = (const unsigned char *)set.end - 1;
    bool found = false;
    while (member < end && !found) {
        if (*member == '%') {
            found = escape_has(member[1], byte);
            member += 2;
        } else if (end - member > 2 && member[1] == '-') {
            found = member[0] <= byte && byte <= member[2];
            member += 3;
        } else {
            found = *member++ == byte;
        }
    }
    return found != inverted;
}

static bool class_accepts(const Matcher *matcher, Class class, const char *at) {
    limits_spend(matcher->sandbox, 1 + (uint32_t)(class.end - class.start) / SET_BYTES_PER_UNIT);
    if (at == matcher->subject_end) {
        return false;
    }
    if (*class.start == '[') {
        return set_has(class, (unsigned char)*at);
    }
    if (*class.start == '%') {
        return escape_has((unsigned char)class.start[1], (unsigned char)*at);
    }
    return *class.start == '.' || *class.start == *at;
}

static void open_capture(Matcher *matcher, Attempt *attempt) {
    if (attempt->capture_count == PATTERN_CAPTURES_MAX) {
        refuse(matcher, "too many captures");
    }
    const bool is_position = attempt->item[1] == ')';
    attempt->open_captures |= (uint32_t)!is_position << attempt->capture_count;
    matcher->captures[attempt->capture_count++] = (Capture){attempt->at, NULL};
    attempt->item += is_position ? 2 : 1;
}

static void close_capture(Matcher *matcher, Attempt *attempt) {
    if (attempt->open_captures == 0) {
        refuse(matcher, "invalid pattern capture");
    }
    const int innermost = 31 - __builtin_clz(attempt->open_captures);
    attempt->open_captures ^= UINT32_C(1) << innermost;
    matcher->captures[innermost].end = attempt->at;
    attempt->item++;
}

// "%b()"
static bool pass_balanced(const Matcher *matcher, Attempt *attempt) {
    if (matcher->pattern_end - attempt->item < 4) {
        refuse(matcher, "malformed pattern (missing arguments to '%b')");
    }
    const char opener = attempt->item[2];
    const char closer = attempt->item[3];
    attempt->item += 4;
    if (attempt->at == matcher->subject_end || *attempt->at != opener) {
        return false;
    }
    int depth = 1;
    for (attempt->at++; depth > 0 && attempt->at < matcher->subject_end; attempt->at++) {
        limits_spend(matcher->sandbox, 1);
        depth += *attempt->at == closer ? -1 : *attempt->at == opener;
    }
    return depth == 0;
}

// "%f[%w]". Both ends of the subject count as zero bytes.
static bool pass_frontier(const Matcher *matcher, Attempt *attempt) {
    if (attempt->item[2] != '[') {
        refuse(matcher, "missing '[' after '%f' in pattern");
    }
    const Class set = read_class(matcher, attempt->item + 2);
    attempt->item = set.end;
    const unsigned char before =
        attempt->at > matcher->subject ? (unsigned char)attempt->at[-1] : 0;
    return !set_has(set, before) && set_has(set, (unsigned char)*attempt->at);
}

// "%1"
static bool pass_copy(const Matcher *matcher, Attempt *attempt) {
    const int index = attempt->item[1] - '1';
    if (index < 0 || index >= attempt->capture_count || (attempt->open_captures >> index & 1)) {
        refuse(matcher, "invalid capture index in pattern");
    }
    const Capture capture = matcher->captures[index];
    if (!capture.end || capture.end - capture.start > matcher->subject_end - attempt->at) {
        return false;
    }
    const size_t size = (size_t)(capture.end - capture.start);
    limits_spend(matcher->sandbox, (uint32_t)(size / BYTES_PER_UNIT));
    attempt->item += 2;
    attempt->at += size;
    return memcmp(capture.start, attempt->at - size, size) == 0;
}

static const char *match_rest(Matcher *matcher, Attempt attempt);

// Tries the rest of the pattern after each number of bytes that the mark behind `class` allows.
static const char *match_repeated(Matcher *matcher, Attempt attempt, Class class) {
    if (++attempt.choices > CHOICES_MAX) {
        refuse(matcher, "pattern too complex");
    }
    const char mark = *class.end;
    const char *shortest = attempt.at + (mark == '+');
    attempt.item = class.end + 1;
    if (mark != '-') {
        do {
            attempt.at++;
        } while (mark != '?' && class_accepts(matcher, class, attempt.at));
    }
    for (;;) {
        const char *end = match_rest(matcher, attempt);
        const bool has_other = mark == '-' ? !end && class_accepts(matcher, class, attempt.at)
                                           : !end && attempt.at > shortest;
        if (!has_other) {
            return end;
        }
        attempt.at += mark == '-' ? 1 : -1;
    }
}

static const char *match_rest(Matcher *matcher, Attempt attempt) {
    REQUIRE(attempt.at);
    for (bool passed = true; passed;) {
        limits_spend(matcher->sandbox, 1);
        const char *item = attempt.item;
        if (item == matcher->pattern_end) {
            matcher->open_captures = attempt.open_captures;
            matcher->capture_count = attempt.capture_count;
            return attempt.at;
        }
        if (*item == '(') {
            open_capture(matcher, &attempt);
        } else if (*item == ')') {
            close_capture(matcher, &attempt);
        } else if (*item == '$' && item + 1 == matcher->pattern_end) {
            passed = attempt.at == matcher->subject_end;
            attempt.item++;
        } else if (*item == '%' && item[1] == 'b') {
            passed = pass_balanced(matcher, &attempt);
        } else if (*item == '%' && item[1] == 'f') {
            passed = pass_frontier(matcher, &attempt);
        } else if (*item == '%' && isdigit((unsigned char)item[1])) {
            passed = pass_copy(matcher, &attempt);
        } else {
            const Class class = read_class(matcher, item);
            const bool optional = *class.end == '*' || *class.end == '-' || *class.end == '?';
            const bool accepted = class_accepts(matcher, class, attempt.at);
            if (accepted && (optional || *class.end == '+')) {
                return match_repeated(matcher, attempt, class);
            }
            passed = accepted || optional;
            attempt.at += accepted;
            attempt.item = class.end + optional;
        }
    }
    return NULL;
}

const char *pattern_match(Matcher *matcher, const char *at) {
    return match_rest(matcher, (Attempt){.at = at, .item = matcher->pattern});
}
