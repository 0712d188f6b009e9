// A real Prometheus, set up by deploy/prometheus, watches the real server.
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/server/metrics/promtool.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/support/web.h"

typedef struct {
    char text[640];
} Word;

typedef struct {
    ScratchPath folder;
    Process *server, *prometheus;
    Word game_address, http_address, prometheus_url;
} Site;

static Word join(const char *start, const char *rest) {
    Word word;
    snprintf(word.text, sizeof word.text, "%s%s", start, rest);
    return word;
}

static Word await_word(Process *process, const char *after) {
    const char *rest = process_await(process, after);
    Word word;
    snprintf(word.text, sizeof word.text, "%.*s", (int)strcspn(rest, " \n"), rest);
    return word;
}

// Frees `text`.
static char *replace(char *text, const char *old, const char *with) {
    const char *at = strstr(text, old);
    assert_that(at);
    const size_t capacity = strlen(text) + strlen(with) + 1;
    char *result = malloc(capacity);
    assert_that(result);
    snprintf(result, capacity, "%.*s%s%s", (int)(at - text), text, with, at + strlen(old));
    free(text);
    return result;
}

static void start_prometheus(Site *site, const char *token_path) {
    char *text = promtool_read_file("deploy/prometheus/alerts.yml");
    scratch_write(&site->folder, "alerts.yml", text);
    free(text);
    text = promtool_read_file("deploy/prometheus/prometheus.yml");
    text = replace(text, "server:7480", site->http_address.text);
    text = replace(text, "/run/secrets/juggler-token", token_path);
    text = replace(text, "scrape_interval: 5s", "scrape_interval: 1s");
    text = replace(text, "evaluation_interval: 5s", "evaluation_interval: 500ms");
    const ScratchPath config = scratch_write(&site->folder, "prometheus.yml", text);
    free(text);
    promtool_expect_success(PROMTOOL("check", "config", config.text));
    site->prometheus = PROCESS_START(
        "/usr/bin/env", "prometheus", "--web.listen-address=127.0.0.1:0", "--config.file",
        config.text, "--storage.tsdb.path", scratch_path(&site->folder, "store").text);
    site->prometheus_url =
        join("http://", await_word(site->prometheus, "\"Listening on\" address=").text);
}

static int set_up(void **state) {
    Site *site = *state = calloc(1, sizeof *site);
    assert_that(site);
    site->folder = scratch_create();
    scratch_write(&site->folder, "broken/game.lua",
                  "game.title = 'Broken'\ngame.size = { 200, 100 }\ngame.max_players = 2\n"
                  "function game.update()\n"
                  "  if match.tick == 20 then error('dropped the ball') end\n"
                  "end\n");
    site->server = PROCESS_START(
        "juggler-server", "serve", "arena", scratch_path(&site->folder, "broken").text,
        "--bind=127.0.0.1", "--port=0", "--http=127.0.0.1:0", "--workers=2", "--log-format=json",
        "--drain-seconds=0", "--data", site->folder.text);
    site->game_address = await_word(site->server, "listening on ");
    site->http_address = await_word(site->server, "http on ");
    start_prometheus(site, scratch_path(&site->folder, "admin-token").text);
    return 0;
}

static int tear_down(void **state) {
    Site *site = *state;
    process_destroy(site->prometheus);
    process_destroy(site->server);
    scratch_destroy(&site->folder);
    free(site);
    return 0;
}

// Waits until the query has a result.
static void await_query(const Site *site, const char *query) {
    const double deadline = process_seconds(site->prometheus) + PROCESS_PATIENCE_SECONDS;
    for (bool found = false; !found;) {
        if (process_seconds(site->prometheus) > deadline) {
            fail_msg("Prometheus never found: %s", query);
        }
        Process *ask = PROMTOOL("query", "instant", site->prometheus_url.text, query);
        found = process_wait(ask) == EXIT_SUCCESS && strstr(process_output(ask), "=>");
        process_destroy(ask);
        nanosleep(&(struct timespec){.tv_nsec = found ? 0 : 400000000}, NULL);
    }
}

static int play(const Site *site, const char *game, const char *seconds) {
    Process *load = PROCESS_START("juggler-load", site->game_address.text, "--game", game,
                                  "--matches=1", "--players=2", "--seconds", seconds);
    const int status = process_wait(load);
    process_destroy(load);
    return status;
}

static void play_shows_in_prometheus(void **state) {
    const Site *site = *state;
    assert_int_equal(play(site, "arena", "1"), EXIT_SUCCESS);
    assert_int_equal(play(site, "unheard-of", "1000"), EXIT_FAILURE);
    await_query(site,
                "up{job='juggler'} == 1 and juggler_healthy == 1"
                " and juggler_matches_started_total == 1 and juggler_rule_errors_total == 0"
                " and juggler_sent_bytes_total > 0 and juggler_inputs_received_total > 0"
                " and juggler_tick_lateness_seconds_count > 0 and process_resident_memory_bytes > 0"
                " and histogram_quantile(0.5, juggler_tick_duration_seconds_bucket) > 0"
                " and on () juggler_refusals_total{reason='unknown_game'} > 0"
                " and on () count(juggler_phase_seconds_total > 0) == 6"
                " and on () count(juggler_worker_load_ratio) == 2");
}

static void promtool_accepts_the_live_page(void **state) {
    const Site *site = *state;
    const uint16_t port = (uint16_t)strtoul(strchr(site->http_address.text, ':') + 1, NULL, 10);
    const WebAnswer answer = web_ask(port, "GET /metrics", "", "");
    assert_contains(answer.text, "text/plain; version=0.0.4");
    const char *page = strstr(answer.text, "# HELP");
    assert_that(page);
    assert_near(promtool_sample(page, "juggler_game_info{game=\"broken\"}"), 1, 0);
    assert_true(promtool_accepts_metrics(page));
}

static void a_rule_error_fires_an_alert_and_is_logged_with_its_match(void **state) {
    const Site *site = *state;
    await_query(site, "juggler_rule_errors_total == 0"); // An increase needs a sample before it.
    assert_int_equal(play(site, "broken", "1000"), EXIT_FAILURE);
    await_query(site, "ALERTS{alertname='JugglerRuleErrors', alertstate='firing'}");

    process_signal(site->server, SIGTERM);
    assert_int_equal(process_wait(site->server), EXIT_SUCCESS);
    int errors = 0;
    for (const char *line = process_errors(site->server); *line; line += strcspn(line, "\n") + 1) {
        json_t *entry = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        const char *level, *message, *game = "";
        int match = 0;
        assert_int_equal(json_unpack(entry, "{s:s, s:s, s?s, s?i}", "level", &level, "message",
                                     &message, "game", &game, "match", &match),
                         0);
        if (strcmp(level, "error") == 0) {
            assert_contains(message, "dropped the ball");
            assert_string_equal(game, "broken");
            assert_int_not_equal(match, 0);
            errors++;
        }
        json_decref(entry);
    }
    assert_int_not_equal(errors, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(promtool_accepts_the_live_page),
        cmocka_unit_test(play_shows_in_prometheus),
        cmocka_unit_test(a_rule_error_fires_an_alert_and_is_logged_with_its_match),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
