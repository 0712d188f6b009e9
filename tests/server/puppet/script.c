#include "tests/server/puppet/script.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/error.h"
#include "shared/base/writer.h"

enum { CHOICES_MAX = 2048, RULES_MAX = 128, DEPTH_MAX = 12, LINE_BYTES = 600, ODD_ONE_IN = 30 };

typedef struct {
    const char *name;
    uint32_t first, count; // Of its choices.
} Rule;

struct Grammar {
    char text[32768];
    const char *choices[CHOICES_MAX];
    Rule rules[RULES_MAX];
    uint32_t choice_count, rule_count;
};

static void add_choices(Grammar *grammar, char *line) {
    for (char *choice; (choice = strsep(&line, "|"));) {
        REQUIRE(grammar->rule_count > 0 && grammar->choice_count < CHOICES_MAX);
        if (line) {
            line[-2] = '\0'; // The space before the bar.
        }
        grammar->choices[grammar->choice_count++] = choice + strspn(choice, " ");
        grammar->rules[grammar->rule_count - 1].count++;
    }
}

Grammar *script_read_grammar(void) {
    Grammar *grammar = calloc(1, sizeof *grammar);
    FILE *file = fopen("tests/server/puppet/grammar.txt", "r");
    REQUIRE(grammar && file);
    REQUIRE(fread(grammar->text, 1, sizeof grammar->text, file) < sizeof grammar->text);
    fclose(file);
    char *rest = grammar->text;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (line[0] == ' ') {
            add_choices(grammar, line);
        } else if (isalpha((unsigned char)line[0])) {
            REQUIRE(grammar->rule_count < RULES_MAX);
            grammar->rules[grammar->rule_count++] = (Rule){line, grammar->choice_count, 0};
        }
    }
    return grammar;
}

static const Rule *find_rule(const Grammar *grammar, const char *name, size_t length) {
    const Rule *rule = grammar->rules;
    while (strncmp(rule->name, name, length) != 0 || rule->name[length]) {
        REQUIRE(++rule < grammar->rules + grammar->rule_count);
    }
    return rule;
}

static void expand(const Grammar *grammar, Random *random, const Rule *rule, int depth,
                   Writer *out) {
    const bool is_odd = islower((unsigned char)rule->name[0]) && !random_below(random, ODD_ONE_IN);
    rule = is_odd ? find_rule(grammar, "any", 3) : rule;
    out->failed |= depth > DEPTH_MAX;
    writer_raw(out, "(", is_odd);
    const char *at = grammar->choices[rule->first + random_below(random, rule->count)];
    while (*at && !out->failed) {
        if (*at != '$') {
            writer_raw(out, at++, 1);
            continue;
        }
        const char *name = ++at;
        while (isalpha((unsigned char)*at) || *at == '_') {
            at++;
        }
        const Rule *inner = find_rule(grammar, name, (size_t)(at - name));
        const uint64_t count =
            *at == '*' ? 1 + random_below(random, 1 + random_below(random, 4)) : 1;
        at += *at == '*';
        for (uint64_t i = 0; i < count; i++) {
            writer_raw(out, ", ", i ? 2 : 0);
            expand(grammar, random, inner, depth + 1, out);
        }
    }
    writer_raw(out, ")", is_odd);
}

typedef struct {
    size_t start, end;
} Span;

static Span line_around(const char *text, size_t size, size_t at) {
    Span span = {at, at};
    while (span.start > 0 && text[span.start - 1] != '\n') {
        span.start--;
    }
    while (span.end < size && text[span.end++] != '\n') {
    }
    return span;
}

// The first number from `at` on that stands alone, or an empty span.
static Span number_after(const char *text, size_t size, size_t at) {
    while (at < size && !(at > 0 && isdigit((unsigned char)text[at]) && text[at - 1] == ' ')) {
        at++;
    }
    Span span = {at, at};
    while (span.end < size && text[span.end] && strchr("0123456789.e-", text[span.end])) {
        span.end++;
    }
    return span;
}

static size_t change_once(const Grammar *grammar, Random *random, char *text, size_t size,
                          size_t capacity) {
    char fresh[LINE_BYTES];
    Writer line = writer_into(fresh, sizeof fresh);
    const uint64_t kind = size ? random_below(random, 10) : 0;
    const size_t at = random_below(random, size + 1);
    Span old = line_around(text, size, at);
    if (kind < 6) {
        expand(grammar, random, find_rule(grammar, "Step", 4), 0, &line);
        writer_raw(&line, "\n", 1);
        old.end = kind < 5 ? old.start : old.end;
    } else if (kind == 6) {
        const Span other = line_around(text, size, random_below(random, size));
        writer_raw(&line, text + other.start, other.end - other.start);
        old.end = old.start;
    } else if (kind == 7) {
        old = number_after(text, size, at);
        line.failed = old.start == old.end;
        expand(grammar, random, find_rule(grammar, "number", 6), 0, &line);
    }
    const size_t changed = size - (old.end - old.start) + line.size;
    if (line.failed || changed > capacity) {
        return size;
    }
    memmove(text + old.start + line.size, text + old.end, size - old.end);
    memcpy(text + old.start, fresh, line.size);
    return changed;
}

size_t script_change(const Grammar *grammar, Random *random, char *text, size_t size,
                     size_t capacity) {
    for (uint64_t left = size ? 1 + random_below(random, 6) : 40; left > 0; left--) {
        size = change_once(grammar, random, text, size, capacity);
    }
    return size;
}
