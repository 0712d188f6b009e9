#include "client/load/level.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static int find_figure(const char *key, size_t size) {
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const FigureName name = figures_name(figure);
        if (strlen(name.key) == size && strncasecmp(name.key, key, size) == 0) {
            return figure;
        }
    }
    return -1;
}

// Leaves `*cursor` at the comma or the end.
static Status parse_threshold(const char **cursor, Threshold *out, Error *error) {
    const char *start = skip_spaces(*cursor);
    const size_t key_size = strcspn(start, " \t\r\n<>=,");
    const char *relation = skip_spaces(start + key_size);
    *out = (Threshold){.figure = find_figure(start, key_size), .relation = {*relation}};
    if (key_size > 0 && out->figure < 0) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no figure \"%.*s\"; use a key of --json, such as late_ms_p99",
                         (int)key_size, start);
    }
    if (key_size > 0 && (*relation == '<' || *relation == '>')) {
        out->relation[1] = relation[1] == '=' ? '=' : '\0';
        const char *number = relation + strlen(out->relation);
        char *end;
        out->bound = strtod(number, &end);
        *cursor = skip_spaces(end);
        if (end != number && isfinite(out->bound) && (**cursor == ',' || **cursor == '\0')) {
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_INVALID,
                     "\"%.*s\" is not a threshold; write a key, one of < <= > >= and a number, in "
                     "quotes: 'late_ms_p99<=50'",
                     (int)strcspn(start, ","), start);
}

Status level_parse(const char *text, Level *out, Error *error) {
    *out = (Level){0};
    do {
        if (out->count == LEVEL_THRESHOLDS_MAX) {
            return error_set(error, STATUS_FULL, "give at most %d thresholds",
                             LEVEL_THRESHOLDS_MAX);
        }
        const Status status = parse_threshold(&text, &out->thresholds[out->count], error);
        if (status != STATUS_OK) {
            return status;
        }
        out->count++;
    } while (*text++ == ',');
    return STATUS_OK;
}

bool level_meets(const Threshold *threshold, const Figures *figures) {
    const double value = figures->values[threshold->figure], bound = threshold->bound;
    if (threshold->relation[0] == '<') {
        return threshold->relation[1] ? value <= bound : value < bound;
    }
    return threshold->relation[1] ? value >= bound : value > bound;
}

bool level_holds(const Level *level, const Figures *figures, Error *why) {
    why->message[0] = '\0';
    for (uint32_t i = 0; i < level->count; i++) {
        const Threshold *threshold = &level->thresholds[i];
        if (!level_meets(threshold, figures)) {
            const size_t used = strlen(why->message);
            const FigureText value = figures_text(figures, threshold->figure);
            snprintf(why->message + used, sizeof why->message - used, "%s%s is %s, not %s %g",
                     used ? "; " : "", figures_name(threshold->figure).key,
                     isnan(figures->values[threshold->figure]) ? "unmeasured" : value.text,
                     threshold->relation, threshold->bound);
        }
    }
    return !why->message[0];
}
