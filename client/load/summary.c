#include "client/load/summary.h"

#include <math.h>
#include <string.h>

#include "shared/base/printable.h"

void summary_print_text(const char *text, Escape escape, FILE *file) {
    const size_t size = strlen(text);
    for (size_t offset = 0; offset < size;) {
        const size_t start = offset;
        const uint32_t character = utf8_next(text, size, &offset);
        if (printable_is_space(character)) {
            fputc(' ', file);
        } else if (printable_is_unwanted(character)) {
            fputc('?', file);
        } else if (escape == ESCAPE_JSON && strchr("\"\\", text[start])) {
            fprintf(file, "\\%c", text[start]);
        } else if (escape == ESCAPE_HTML && strchr("<>&\"'", text[start])) {
            fprintf(file, "&#%u;", character);
        } else {
            fwrite(text + start, 1, offset - start, file);
        }
    }
}

void summary_verdict(const Trial *trial, Error *out) {
    const char *reason = trial->reason.message;
    if (trial->limit == LIMIT_NONE) {
        error_format(out, "%s",
                     trial->passed ? "Every client played, and no threshold broke." : reason);
        return;
    }
    if (trial->limit == LIMIT_SERVER) {
        error_format(out, "The server was the limit, at match %u: %s", trial->too_many, reason);
    } else if (trial->limit == LIMIT_TESTER) {
        error_format(out,
                     "The tester was the limit, so the server may hold more; give the tester more "
                     "--threads or a machine of its own. At match %u: %s",
                     trial->too_many, reason);
    } else if (trial->limit == LIMIT_CEILING) {
        error_format(out, "Nothing broke before the search's last step.");
    } else {
        error_format(out, "The search was interrupted.");
    }
    if (trial->capacity == 0) {
        error_format_prefix(out, "No step was good. ");
    } else {
        error_format_prefix(out, "Capacity: %s%u match%s, %u client%s. ",
                            trial->limit == LIMIT_SERVER ? "" : "at least ", trial->capacity,
                            trial->capacity == 1 ? "" : "es",
                            trial->capacity * trial->options.players,
                            trial->capacity * trial->options.players == 1 ? "" : "s");
    }
}

void summary_print_table(const Trial *trial, FILE *file) {
    const Figures *figures = &trial->figures;
    for (int figure = 0; figure < FIGURE_PLAIN_COUNT; figure++) {
        fprintf(file, "%-26s%10s\n", figures_name(figure).label,
                figures_text(figures, figure).text);
    }
    fprintf(file, "\n%-26s", "milliseconds");
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        fprintf(file, "%10s", figures_rank_label(rank));
    }
    for (Timing timing = 0; timing < TIMING_COUNT; timing++) {
        fprintf(file, "\n%-26s", figures_name(figures_percentile(timing, 0)).label);
        for (Rank rank = 0; rank < RANK_COUNT; rank++) {
            fprintf(file, "%10s", figures_text(figures, figures_percentile(timing, rank)).text);
        }
    }
    fputc('\n', file);
    if (trial->limit != LIMIT_NONE) {
        Error verdict;
        summary_verdict(trial, &verdict);
        fputc('\n', file);
        summary_print_text(verdict.message, ESCAPE_TERMINAL, file);
        fputc('\n', file);
    }
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void print_figures(const Figures *figures, FILE *file) {
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const FigureText value = figures_text(figures, figure);
        fprintf(file, "\"%s\": %s, ", figures_name(figure).key,
                isnan(figures->values[figure]) ? "0" : value.text);
    }
}

static void print_search(const Trial *trial, FILE *file) {
    static const char *const LIMITS[] = {
        [LIMIT_SERVER] = "server",
        [LIMIT_TESTER] = "tester",
        [LIMIT_CEILING] = "ceiling",
        [LIMIT_INTERRUPTED] = "interrupted",
    };
    fprintf(file, ", \"capacity_matches\": %u, \"capacity_clients\": %u, \"limit\": \"%s\"",
            trial->capacity, trial->capacity * trial->options.players, LIMITS[trial->limit]);
    fputs(", \"steps\": [", file);
    for (uint32_t i = 0; i < trial->step_count; i++) {
        const Step *step = &trial->steps[i];
        fprintf(file, "%s{\"matches\": %u, ", i ? ", " : "", step->matches);
        print_figures(&step->figures, file);
        fprintf(file, "\"passed\": %s}", truth(step->passed));
    }
    fputc(']', file);
}

void summary_print_json(const Trial *trial, FILE *file) {
    fputc('{', file);
    print_figures(&trial->figures, file);
    fprintf(file, "\"passed\": %s, \"tester_limited\": %s, \"reason\": \"", truth(trial->passed),
            truth(trial->limit == LIMIT_NONE ? figures_blame_tester(&trial->figures)
                                             : trial->limit == LIMIT_TESTER));
    summary_print_text(trial->reason.message, ESCAPE_JSON, file);
    fputc('"', file);
    if (trial->limit != LIMIT_NONE) {
        print_search(trial, file);
    }
    fputs("}\n", file);
}

void summary_progress(const Trial *trial, char *out, size_t capacity) {
    char phase[48];
    if (trial->phase == PHASE_MEASURING) {
        snprintf(phase, sizeof phase, "measuring %.0f/%g s", trial->now - trial->phase_began,
                 trial->options.seconds);
    } else {
        snprintf(phase, sizeof phase, "%s", trial->phase == PHASE_JOINING ? "joining" : "settling");
    }
    const double *sums = trial->run.sums;
    const int used =
        snprintf(out, capacity, "%s | %.0f/%u clients", phase, sums[SUM_JOINED] - sums[SUM_DROPPED],
                 trial->matches * trial->options.players);
    if (trial->timeline.count > 0 && used > 0 && (size_t)used < capacity) {
        const Figures *last = &trial->timeline.moments[trial->timeline.count - 1].figures;
        snprintf(out + used, capacity - (size_t)used, " | p99 rtt %s, late %s ms | speed %s%%",
                 figures_text(last, figures_percentile(TIMING_ROUND_TRIP, RANK_P99)).text,
                 figures_text(last, figures_percentile(TIMING_LATE, RANK_P99)).text,
                 figures_text(last, FIGURE_SPEED).text);
    }
}
