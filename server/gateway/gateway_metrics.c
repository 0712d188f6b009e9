#include "server/gateway/gateway_metrics.h"

#include <stdlib.h>

#include "server/ops/metrics_page.h"
#include "server/ops/metrics_process.h"

static void write_fleet(MetricsPage *page, const GatewayFigures *figures, double now) {
    metrics_page_gauge(page, "juggler_gateway_census_age_seconds",
                       "Since Kubernetes last listed the fleet.", now - figures->census_at);
    metrics_page_gauge(page, "juggler_gateway_fleet_servers", "Ready or Allocated servers.",
                       figures->servers);
    metrics_page_gauge(page, "juggler_gateway_fleet_free_slots",
                       "Room for matches on servers that are not retiring.", figures->free_slots);
    metrics_page_gauge(page, "juggler_gateway_fleet_matches", "Matches that the servers report.",
                       figures->matches);
    metrics_page_gauge(page, "juggler_gateway_fleet_players", "People in those matches.",
                       figures->players);
}

static void write_outcomes(MetricsPage *page, const GatewayFigures *figures) {
    static const char *const reasons[REFUSAL_REASON_COUNT] = {
        [REFUSAL_OTHER_VERSION] = "other_version",
        [REFUSAL_UNKNOWN_GAME] = "unknown_game",
        [REFUSAL_NO_SUCH_MATCH] = "no_such_match",
        [REFUSAL_SERVER_FULL] = "no_room",
        [REFUSAL_TOO_SLOW] = "too_slow",
        [REFUSAL_BAD_MESSAGES] = "bad_messages",
        [REFUSAL_PASSWORD] = "password",
        [REFUSAL_PASS] = "ticket",
        [REFUSAL_TOO_MANY_TRIES] = "too_many_tries",
        [REFUSAL_SEAT_GONE] = "seat_gone",
        [REFUSAL_OVERLOADED] = "api_unreachable"};
    metrics_page_counters(page, "juggler_gateway_refusals_total", "Clients turned away.");
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (reasons[i]) {
            metrics_page_sample(page, "reason", reasons[i], (double)figures->refusals[i]);
        }
    }
    static const char *const outcomes[] = {
        [KUBE_DONE] = "done", [KUBE_NONE] = "none", [KUBE_BUSY] = "busy", [KUBE_FAILED] = "failed"};
    metrics_page_counters(page, "juggler_gateway_api_requests_total", "Requests to Kubernetes.");
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        metrics_page_sample(page, "outcome", outcomes[i], (double)figures->answers[i]);
    }
}

static void write_work(MetricsPage *page, const GatewayFigures *figures) {
    metrics_page_gauge(page, "juggler_gateway_connections", "Open connections.", figures->visitors);
    metrics_page_gauge(page, "juggler_gateway_allocations_waiting",
                       "Allocations that Kubernetes has yet to answer.", figures->requests);
    metrics_page_counter(page, "juggler_gateway_redirects_total", "Clients sent to a server.",
                         (double)figures->redirects);
    metrics_page_counter(page, "juggler_gateway_returns_total", "Clients that came back unseated.",
                         (double)figures->returns);
    metrics_page_counter(page, "juggler_gateway_lists_total", "Lists of matches sent.",
                         (double)figures->lists);
    metrics_page_counter(page, "juggler_gateway_matches_placed_total",
                         "New matches given a server.", (double)figures->matches_placed);
    metrics_page_counter(page, "juggler_gateway_moves_placed_total",
                         "Matches of retiring servers given another.",
                         (double)figures->moves_placed);
}

char *gateway_metrics_format(const GatewayFigures *figures, double now, size_t *size) {
    char *text = NULL;
    MetricsPage page = {.file = open_memstream(&text, size)};
    if (!page.file) {
        return NULL;
    }
    write_work(&page, figures);
    write_outcomes(&page, figures);
    if (figures->has_census) {
        write_fleet(&page, figures, now);
    }
    ProcessUsage process;
    if (metrics_process_read(&process)) {
        metrics_page_process(&page, &process);
    }
    if (fclose(page.file) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
