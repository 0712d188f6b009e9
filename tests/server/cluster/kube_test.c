#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "server/cluster/kube.h"
#include "server/cluster/web.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { PATIENCE_MS = 1000 * PROCESS_PATIENCE_SECONDS };

typedef struct {
    ScratchPath folder, token_file, ca_file;
    Process *peers;
    char api_url[64], web_url[64];
    sem_t answers;
    KubeOptions options;
} Rig;

static void on_answer(void *context) {
    sem_post(context);
}

static int set_up(void **state) {
    Rig *rig = *state = calloc(1, sizeof *rig);
    assert_that(rig);
    rig->folder = scratch_create();
    rig->peers = PROCESS_START("PYTHONPATH=tests/system/fleet", "/usr/bin/python3", "-B",
                               "tests/server/cluster/peers.py", rig->folder.text);
    char *rest;
    const long api_port = strtol(process_await(rig->peers, "ports "), &rest, 10);
    snprintf(rig->api_url, sizeof rig->api_url, "https://127.0.0.1:%ld/", api_port);
    snprintf(rig->web_url, sizeof rig->web_url, "http://127.0.0.1:%ld", strtol(rest, NULL, 10));
    rig->token_file = scratch_path(&rig->folder, "api-token");
    rig->ca_file = scratch_path(&rig->folder, "api-ca.crt");
    sem_init(&rig->answers, 0, 0);
    rig->options = (KubeOptions){.fleet = "juggler",
                                 .url = rig->api_url,
                                 .token_file = rig->token_file.text,
                                 .ca_file = rig->ca_file.text,
                                 .on_answer = on_answer,
                                 .context = &rig->answers};
    // Every test would fail if these were obeyed, since that server is no proxy.
    setenv("http_proxy", rig->web_url, 1);
    setenv("https_proxy", rig->web_url, 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    process_destroy(rig->peers);
    scratch_destroy(&rig->folder);
    sem_destroy(&rig->answers);
    free(rig);
    return 0;
}

static Kube *open_kube(const KubeOptions *options) {
    Kube *kube;
    Error error;
    assert_ok(kube_create(options, &kube, &error), &error);
    return kube;
}

static KubeAnswer await(Rig *rig, Kube *kube) {
    KubeAnswer answer;
    assert_int_equal(sem_wait(&rig->answers), 0);
    assert_that(kube_take(kube, &answer));
    return answer;
}

static KubeAnswer ask(Rig *rig, Kube *kube, KubeQuestion question, const char *value) {
    assert_true(kube_ask(kube, question, value, 42));
    const KubeAnswer answer = await(rig, kube);
    assert_int_equal(answer.tag, 42);
    return answer;
}

static void matches_fill_one_server_and_pass_over_the_retiring_and_avoided(void **state) {
    Rig *rig = *state;
    Kube *kube = open_kube(&rig->options);
    assert_true(kube_ask_avoiding(kube, "arena/1", &(KubeAvoided){{"set-a"}, 1}, 0));
    assert_string_equal(await(rig, kube).server.name, "set-b");
    assert_string_equal(ask(rig, kube, KUBE_PLACE, "café/2").server.name, "set-b");
    assert_string_equal(ask(rig, kube, KUBE_PLACE, "arena/3").server.name, "set-a");
    assert_string_equal(ask(rig, kube, KUBE_PLACE, "arena/4").server.name, "set-a");
    assert_int_equal(ask(rig, kube, KUBE_PLACE, "arena/5").outcome, KUBE_NONE);

    assert_string_equal(address_text(ask(rig, kube, KUBE_FIND, "café/2").server.address).text,
                        "127.0.0.1:7002");
    assert_string_equal(ask(rig, kube, KUBE_FIND, "arena/9").server.name, "set-by-itself");
    assert_int_equal(ask(rig, kube, KUBE_FIND, "arena/5").outcome, KUBE_NONE);
    kube_destroy(kube);
}

static void a_census_tells_of_the_running_servers(void **state) {
    Rig *rig = *state;
    Kube *kube = open_kube(&rig->options);
    Census census = ask(rig, kube, KUBE_LIST, NULL).census;
    assert_that(census.count == 4);
    assert_true(!census.entries[0].is_retiring && census.entries[2].is_retiring);
    const CensusEntry *last = &census.entries[3];
    assert_that(last->value_count == 1 && last->match_count == 1);
    assert_true(last->is_allocated && last->is_retiring && last->capacity == 2);
    assert_string_equal(last->values[0].text, "arena/9");
    assert_int_equal(last->matches[0].players, 3);
    census_free(&census);

    assert_true(kube_ask(kube, KUBE_LIST, NULL, 0)); // One that is never taken must not leak.
    assert_int_equal(sem_wait(&rig->answers), 0);
    kube_destroy(kube);
}

static void the_token_is_read_afresh_however_it_was_saved(void **state) {
    Rig *rig = *state;
    Kube *kube = open_kube(&rig->options);
    scratch_write(&rig->folder, "api-token", "stale");
    assert_contains(ask(rig, kube, KUBE_FIND, "arena/9").failure, "401 (Unauthorized); check");
    scratch_write(&rig->folder, "api-token", "two\nlines");
    assert_contains(ask(rig, kube, KUBE_FIND, "arena/9").failure, "api-token: it must hold one");
    scratch_write(&rig->folder, "api-token", "\xEF\xBB\xBF the-first-token\r\n");
    assert_int_equal(ask(rig, kube, KUBE_FIND, "arena/9").outcome, KUBE_DONE);
    kube_destroy(kube);
}

static void a_server_with_another_certificate_is_not_trusted(void **state) {
    Rig *rig = *state;
    const ScratchPath other = scratch_path(&rig->folder, "other-ca.crt");
    KubeOptions options = rig->options;
    options.ca_file = other.text;
    Kube *kube = open_kube(&options);
    const KubeAnswer answer = ask(rig, kube, KUBE_FIND, "arena/9");
    assert_int_equal(answer.outcome, KUBE_FAILED);
    assert_contains(answer.failure, "no answer from the API server");
    kube_destroy(kube);
}

static void questions_past_the_limit_are_refused(void **state) {
    Rig *rig = *state;
    Kube *kube = open_kube(&(KubeOptions){.fleet = "juggler", .url = rig->web_url});
    for (int i = 0; i < KUBE_QUESTIONS_MAX; i++) {
        assert_true(kube_ask(kube, KUBE_LIST, NULL, 0));
    }
    assert_false(kube_ask(kube, KUBE_LIST, NULL, 0));
    kube_destroy(kube);
}

static void wrong_options_name_their_flag(void **state) {
    const Rig *rig = *state;
    const char *url = rig->api_url;
    const ScratchPath absent = scratch_path(&rig->folder, "absent");
    unsetenv("KUBERNETES_SERVICE_HOST");
    const struct {
        KubeOptions options;
        const char *part;
    } cases[] = {
        {{.url = url}, "--fleet"},
        {{.fleet = "a&b", .url = url}, "--fleet"},
        {{.fleet = "a", .url = url, .namespace_name = ".."}, "--namespace"},
        {{.fleet = "a"}, "not a Pod; give --api-url"},
        {{.fleet = "a", .url = "127.0.0.1"}, "--api-url"},
        {{.fleet = "a", .url = "https://"}, "--api-url"},
        {{.fleet = "a", .url = url, .token_file = absent.text}, "--api-token-file"},
        {{.fleet = "a", .url = url, .ca_file = absent.text}, "--api-ca-file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Kube *kube;
        Error error;
        assert_int_equal(kube_create(&cases[i].options, &kube, &error), STATUS_INVALID);
        assert_null(kube);
        assert_contains(error.message, cases[i].part);
    }
}

typedef struct {
    bool is_done;
    int status;
    char text[512]; // Each line in brackets, then the body or the failure.
} Heard;

static void hear_line(void *context, const char *line, size_t size) {
    Heard *heard = context;
    assert_int_equal(strlen(line), size);
    const size_t used = strlen(heard->text);
    snprintf(heard->text + used, sizeof heard->text - used, "[%s]", line);
}

static void hear_reply(void *context, const WebReply *reply) {
    Heard *heard = context;
    const size_t used = strlen(heard->text);
    snprintf(heard->text + used, sizeof heard->text - used, "%s%s", reply->body, reply->failure);
    heard->status = reply->status;
    heard->is_done = true;
}

static Heard fetch(const Rig *rig, const char *path, WebRequest request) {
    char url[128];
    snprintf(url, sizeof url, "%s%s", rig->web_url, path);
    Heard heard = {0};
    request.method = request.body ? "PUT" : "GET";
    request.url = url;
    request.on_reply = hear_reply;
    request.context = &heard;
    Web *web;
    Error error;
    assert_ok(web_create(&web, &error), &error);
    assert_ok(web_start(web, &request, &error), &error);
    while (!heard.is_done) {
        web_run(web, PATIENCE_MS);
    }
    web_destroy(web);
    return heard;
}

static void a_request_arrives_as_given_and_goes_nowhere_else(void **state) {
    const WebRequest request = {.body = "{}", .token = "t", .bytes_max = 100};
    assert_string_equal(fetch(*state, "/echo", request).text, "[\"PUT\", \"Bearer t\", \"{}\"]");
    assert_int_equal(fetch(*state, "/moved", request).status, 302);
}

static void a_stream_comes_by_lines_and_a_refusal_whole(void **state) {
    WebRequest request = {.on_line = hear_line, .bytes_max = 5};
    assert_string_equal(fetch(*state, "/stream", request).text, "[one][two][three]");
    request.bytes_max = 4;
    assert_string_equal(fetch(*state, "/stream", request).text,
                        "[one][two]the reply is longer than 4 bytes");
    request.bytes_max = 100;
    assert_string_equal(fetch(*state, "/absent", request).text, "\"nothing\"");
}

static void a_long_or_late_reply_fails(void **state) {
    assert_int_equal(fetch(*state, "/absent", (WebRequest){.bytes_max = 9}).status, 404);
    assert_int_equal(fetch(*state, "/absent", (WebRequest){.bytes_max = 8}).status, 0);
    const Heard heard = fetch(*state, "/silent", (WebRequest){.bytes_max = 8, .timeout_ms = 50});
    assert_true(heard.status == 0 && heard.text[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_fill_one_server_and_pass_over_the_retiring_and_avoided),
        cmocka_unit_test(a_census_tells_of_the_running_servers),
        cmocka_unit_test(the_token_is_read_afresh_however_it_was_saved),
        cmocka_unit_test(a_server_with_another_certificate_is_not_trusted),
        cmocka_unit_test(questions_past_the_limit_are_refused),
        cmocka_unit_test(wrong_options_name_their_flag),
        cmocka_unit_test(a_request_arrives_as_given_and_goes_nowhere_else),
        cmocka_unit_test(a_stream_comes_by_lines_and_a_refusal_whole),
        cmocka_unit_test(a_long_or_late_reply_fails),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
