#include "client/load/report.h"

#include "client/load/plot.h"
#include "client/load/summary.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n"
    "<title>Juggler load test</title>\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1c2330;--dim:#5a6475;--page:#f4f5f8;--card:#fff;"
    "--rule:#dde1e8;--good:#15733c;--bad:#b9281e;--c0:#1f66d0;--c1:#b85400;--c2:#7d44c4}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6e9f0;--dim:#9aa4b6;--page:#11151d;"
    "--card:#1a202b;--rule:#2d3645;--good:#5fd38d;--bad:#ff8a80;--c0:#6cb2ff;--c1:#ffb057;"
    "--c2:#c9a2ff}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--page);"
    "max-width:70rem;margin:2rem auto;padding:0 1rem}\n"
    "p{overflow-wrap:anywhere}code,.note{color:var(--dim)}.verdict{font-size:1.2rem}\n"
    "main{display:grid;gap:1rem;margin:1rem 0;align-items:start;"
    "grid-template-columns:repeat(auto-fit,minmax(min(26rem,100%),1fr))}\n"
    "figure,section{background:var(--card);border:1px solid var(--rule);border-radius:8px;"
    "margin:0;padding:.8rem 1rem;overflow-x:auto}\n"
    "figcaption span{margin-left:.6rem;white-space:nowrap}"
    "figcaption span::before{content:'\\25cf  '}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "caption{text-align:left;font-weight:bold}th{font-weight:normal;color:var(--dim)}\n"
    "td,th{text-align:right;padding:.2rem .4rem}tr+tr{border-top:1px solid var(--rule)}"
    "tr>:first-child{text-align:left;padding-left:0}\n"
    "svg text{font-size:11px;fill:var(--dim)}.grid{stroke:var(--rule)}"
    ".measured{fill:var(--c0);opacity:.08}\n"
    ".line{fill:none;stroke:currentColor;stroke-width:1.8;stroke-linejoin:round;"
    "stroke-linecap:round}\n"
    ".c0{color:var(--c0)}.c1{color:var(--c1)}.c2{color:var(--c2)}"
    ".good{color:var(--good)}.bad{color:var(--bad)}\n</style>\n";

static const char *result_cell(bool is_good) {
    return is_good ? "<td class=good>good" : "<td class=bad>broken";
}

static void print_heading(const Trial *trial, const char *const *command, FILE *file) {
    Error verdict;
    summary_verdict(trial, &verdict);
    fprintf(file, "<h1>Load test: <span class=%s</span></h1>\n<p class=verdict>",
            trial->passed ? "good>passed" : "bad>failed");
    summary_print_text(verdict.message, ESCAPE_HTML, file);
    if (figures_blame_tester(&trial->figures)) {
        fputs("\n<p class=bad>The tester fell behind, so the server may be better than these "
              "figures say.",
              file);
    }
    fputs("\n<p><code>juggler-load", file);
    for (const char *const *word = command + 1; *word; word++) {
        fputc(' ', file);
        summary_print_text(*word, ESCAPE_HTML, file);
    }
    fputs("</code></p>\n", file);
}

static void print_percentiles(const Figures *figures, FILE *file) {
    fputs("<section><table><caption>Percentiles</caption><tr><th>milliseconds", file);
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        fprintf(file, "<th>%s", figures_rank_label(rank));
    }
    for (Timing timing = 0; timing < TIMING_COUNT; timing++) {
        fprintf(file, "\n<tr><th>%s", figures_name(figures_percentile(timing, 0)).label);
        for (Rank rank = 0; rank < RANK_COUNT; rank++) {
            fprintf(file, "<td>%s", figures_text(figures, figures_percentile(timing, rank)).text);
        }
    }
    fputs("</table></section>\n", file);
}

static void print_totals(const Figures *figures, FILE *file) {
    fputs("<section><table><caption>Totals and rates</caption>", file);
    for (int figure = 0; figure < FIGURE_PLAIN_COUNT; figure++) {
        fprintf(file, "\n<tr><th>%s<td>%s", figures_name(figure).label,
                figures_text(figures, figure).text);
    }
    fputs("</table></section>\n", file);
}

static void print_thresholds(const Level *level, const Figures *figures, FILE *file) {
    fputs("<section><table><caption>Thresholds</caption>", file);
    for (uint32_t i = 0; i < level->count; i++) {
        const Threshold *threshold = &level->thresholds[i];
        fprintf(file, "\n<tr><th>%s ", figures_name(threshold->figure).key);
        summary_print_text(threshold->relation, ESCAPE_HTML, file);
        fprintf(file, " %g<td>%s%s", threshold->bound,
                figures_text(figures, threshold->figure).text,
                result_cell(level_meets(threshold, figures)));
    }
    fputs("</table></section>\n", file);
}

static void print_steps(const Trial *trial, FILE *file) {
    const int columns[] = {FIGURE_CLIENTS, figures_percentile(TIMING_LATE, RANK_P99), FIGURE_SPEED,
                           figures_percentile(TIMING_TESTER_LAG, RANK_P99)};
    fputs("<section><table><caption>Steps</caption><tr><th>matches<th>clients<th>late p99"
          "<th>speed, %<th>tester p99<th>result",
          file);
    for (const Step *step = trial->steps; step < trial->steps + trial->step_count; step++) {
        fprintf(file, "\n<tr><td>%u", step->matches);
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            fprintf(file, "<td>%s", figures_text(&step->figures, columns[i]).text);
        }
        fputs(result_cell(step->passed), file);
    }
    fputs("</table></section>\n", file);
}

static void print_plots(const Timeline *timeline, FILE *file) {
    const Plot plots[] = {
        {"Clients", {{"playing", PLOT_PLAYING}, {"dropped", FIGURE_DROPPED}}},
        {"Snapshot lateness, ms",
         {{"p50", figures_percentile(TIMING_LATE, RANK_P50)},
          {"p99", figures_percentile(TIMING_LATE, RANK_P99)},
          {"tester lag p99", figures_percentile(TIMING_TESTER_LAG, RANK_P99)}}},
        {"Round trip, ms",
         {{"p50", figures_percentile(TIMING_ROUND_TRIP, RANK_P50)},
          {"p99", figures_percentile(TIMING_ROUND_TRIP, RANK_P99)},
          {"input p99", figures_percentile(TIMING_INPUT, RANK_P99)}}},
        {"Bytes a second, each client", {{"down", FIGURE_DOWN}, {"up", FIGURE_UP}}},
        {"Snapshots a second, each client", {{"whole", FIGURE_SNAPSHOTS}}},
        {"Percent", {{"match speed", FIGURE_SPEED}, {"tester CPU", FIGURE_TESTER_CPU}}},
    };
    fputs("<main>\n", file);
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        plot_print(&plots[i], timeline, file);
    }
    fputs(
        "</main>\n<p class=note>Shaded stretches were measured. In the others, clients joined and "
        "settled.</p>\n",
        file);
}

void report_print(const Trial *trial, const char *const *command, FILE *file) {
    fputs(HEAD, file);
    print_heading(trial, command, file);
    print_plots(&trial->timeline, file);
    if (trial->limit != LIMIT_NONE && trial->capacity > 0) {
        fputs("<h2>At the last good step</h2>\n", file);
    }
    fputs("<main><div style='display:grid;gap:1rem'>\n", file);
    print_percentiles(&trial->figures, file);
    if (trial->options.level.count > 0) {
        print_thresholds(&trial->options.level, &trial->figures, file);
    }
    fputs("</div>\n", file);
    print_totals(&trial->figures, file);
    fputs("</main>\n", file);
    if (trial->limit != LIMIT_NONE) {
        print_steps(trial, file);
    }
    fputs("</html>\n", file);
}
