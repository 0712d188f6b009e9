#include "tests/support/process.h"
#include "tests/support/testing.h"

// Each is refused before it opens a file or a socket.
#define SERVE "juggler-server", "serve", "--bind=127.0.0.1", "--port=0", "--temporary-key"
#define PORT "AGONES_SDK_HTTP_PORT=9358"
#define SECRET "--fleet-secret-file=absent"
#define GATEWAY "--gateway=127.0.0.1"

static void flags_that_do_not_suit_a_fleet_are_refused_with_a_remedy(void **state) {
    (void)state;
    const struct {
        const char *remedy;
        const char *words[12];
    } cases[] = {
        {"is not set; leave it out", {SERVE, SECRET, GATEWAY}},
        {"1 to 65535", {"AGONES_SDK_HTTP_PORT=tcp://x", SERVE, SECRET, GATEWAY}},
        {"give --fleet-secret-file", {PORT, SERVE, GATEWAY}},
        {"give --gateway", {PORT, SERVE, SECRET}},
        {"--gateway: ", {PORT, SERVE, SECRET, "--gateway=127.0.0.1:x"}},
        {"leave out --workers", {PORT, SERVE, SECRET, GATEWAY, "--workers=2"}},
        {"leave out --drain-target", {PORT, SERVE, SECRET, GATEWAY, "--drain-target=127.0.0.1"}},
        {"to the gateway", {PORT, SERVE, SECRET, GATEWAY, "--password-file=absent"}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Process *server = process_start(cases[i].words);
        assert_int_equal(process_wait(server), 2);
        assert_contains(process_errors(server), cases[i].remedy);
        process_destroy(server);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_that_do_not_suit_a_fleet_are_refused_with_a_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
