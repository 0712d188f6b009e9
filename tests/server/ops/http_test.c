// The limits of the HTTP server, and who is let in.
#include "server/ops/http.h"

#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "server/ops/access.h"
#include "server/ops/reply.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/support/web.h"

#define SECRET "0123456789abcdef"

static HttpReply count_and_echo(void *calls, const HttpRequest *request) {
    atomic_fetch_add((atomic_int *)calls, 1);
    return reply_error(200, "%.*s", (int)request->body_size, request->body);
}

static Http *start(double request_seconds, atomic_int *calls) {
    json_object_seed(0);
    const HttpOptions options = {{ADDRESS_LOOPBACK, 0}, request_seconds, count_and_echo, calls};
    Http *http;
    Error error;
    assert_ok(http_start(&options, &http, &error), &error);
    return http;
}

static void only_whole_requests_within_the_limits_reach_the_handler(void **state) {
    (void)state;
    atomic_int calls = 0;
    Http *http = start(60, &calls);
    const uint16_t port = http_address(http).port;
    char body[HTTP_BODY_BYTES_MAX + 1] = {0};
    memset(body, 'a', HTTP_BODY_BYTES_MAX);

    int connection = web_connect(port);
    web_send(connection, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 4097\r\n\r\n");
    assert_int_equal(web_finish(connection).status, 413);

    connection = web_connect(port);
    web_send(connection,
             "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1000\r\n");
    web_send(connection, body);
    web_send(connection, "\r\n1\r\na\r\n0\r\n\r\n");
    assert_int_equal(web_finish(connection).status, 0);
    assert_int_equal(calls, 0);

    assert_int_equal(web_ask(port, "POST /", "", body).status, 200);
    assert_contains(web_ask(port, "POST /", "", "caf\xC3\xA9 \xFF").text, "\"caf\xC3\xA9 ?\"");
    assert_int_equal(calls, 2);
    http_stop(http);
}

static void a_request_that_trickles_is_cut_off(void **state) {
    (void)state;
    atomic_int calls = 0;
    Http *http = start(0.1, &calls);
    struct pollfd slow = {web_connect(http_address(http).port), POLLIN, 0};
    web_send(slow.fd, "GET /");
    for (int letters = 0; poll(&slow, 1, 20) == 0; letters++) {
        assert_true(letters < 3000);
        web_send(slow.fd, "a");
    }
    assert_int_equal(web_finish(slow.fd).status, 0);
    assert_int_equal(calls, 0);
    http_stop(http);
}

static void one_address_gets_only_its_share_of_connections(void **state) {
    (void)state;
    atomic_int calls = 0;
    Http *http = start(60, &calls);
    const uint16_t port = http_address(http).port;
    int held[HTTP_CONNECTIONS_PER_ADDRESS_MAX];
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        held[i] = web_connect(port);
    }
    assert_int_equal(web_ask(port, "GET /", "", "").status, 0);
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        web_send(held[i], "GET / HTTP/1.0\r\n\r\n");
        assert_int_equal(web_finish(held[i]).status, 200);
    }
    http_stop(http);
}

static void a_port_in_use_is_named(void **state) {
    (void)state;
    atomic_int calls = 0;
    Http *http = start(60, &calls), *second;
    const HttpOptions options = {http_address(http), 60, count_and_echo, &calls};
    Error error;
    assert_int_equal(http_start(&options, &second, &error), STATUS_SYSTEM);
    assert_contains(error.message, address_text(options.address).text);
    assert_contains(error.message, "in use");
    http_stop(http);
}

static void who_is_let_in(void **state) {
    (void)state;
    const Token token = {SECRET};
    const struct {
        HttpRequest request;
        Access on_loopback, elsewhere; // The most that it may do.
    } cases[] = {
        {{.host = "LocalHost:7480"}, ACCESS_READ, ACCESS_ANYONE},
        {{.host = NULL}, ACCESS_READ, ACCESS_ANYONE},
        {{.host = "127.0.0.1:1", .origin = "http://127.0.0.1:1"}, ACCESS_READ, ACCESS_ANYONE},
        {{.host = "127.0.0.1:1", .origin = "http://127.0.0.1:2"}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.host = "localhost", .origin = "null"}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.host = "127.0.0.1.test"}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.host = "localhost.example"}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.host = "a.test", .authorization = "bearer  " SECRET}, ACCESS_CHANGE, ACCESS_CHANGE},
        {{.authorization = "Bearer " SECRET "0"}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.authorization = "Bearer 0123"}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.authorization = "Bearer "}, ACCESS_ANYONE, ACCESS_ANYONE},
        {{.authorization = SECRET}, ACCESS_ANYONE, ACCESS_ANYONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (Access needed = ACCESS_ANYONE; needed <= ACCESS_CHANGE; needed++) {
            assert_int_equal(!access_refusal(&token, true, needed, &cases[i].request),
                             needed <= cases[i].on_loopback);
            assert_int_equal(!access_refusal(&token, false, needed, &cases[i].request),
                             needed <= cases[i].elsewhere);
        }
    }
}

static void a_token_file_is_read_however_it_was_saved(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    const char *const good[] = {SECRET, "\xEF\xBB\xBF" SECRET "\r\n", "\n " SECRET "\t\n\n"};
    const char *const bad[] = {"", "short", SECRET " " SECRET, SECRET "\n" SECRET, SECRET "é"};
    Token token;
    Error error;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        const ScratchPath path = scratch_write(&folder, "my tökén", good[i]);
        assert_ok(access_read_token(path.text, &token, &error), &error);
        assert_string_equal(token.text, SECRET);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        const ScratchPath path = scratch_write(&folder, "token", bad[i]);
        assert_int_equal(access_read_token(path.text, &token, &error), STATUS_INVALID);
        assert_contains(error.message, "token: put the token alone");
        assert_null(strstr(error.message, SECRET));
    }
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_whole_requests_within_the_limits_reach_the_handler),
        cmocka_unit_test(a_request_that_trickles_is_cut_off),
        cmocka_unit_test(one_address_gets_only_its_share_of_connections),
        cmocka_unit_test(a_port_in_use_is_named),
        cmocka_unit_test(who_is_let_in),
        cmocka_unit_test(a_token_file_is_read_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
