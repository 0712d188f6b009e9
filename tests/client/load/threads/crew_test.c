#include "client/load/crew.h"

#include <stdlib.h>
#include <uv.h>

#include "protocol/link/link.h"
#include "tests/support/testing.h"

static void every_thread_dials_and_its_failure_is_collected(void **state) {
    (void)state;
    LinkOptions listening = link_default_options();
    listening.listens = true;
    listening.address = (Address){ADDRESS_LOOPBACK, 0};
    listening.version += 76;
    Link *link;
    Error error, failure = {0};
    assert_ok(link_create(&listening, &link, &error), &error);
    const FleetOptions options = {
        .server = link_address(link), .matches = 3, .players = 2, .fleets = 3};
    Crew *crew;
    assert_ok(crew_create(&options, &crew, &error), &error);
    crew_want(crew, 6);
    Tally *tally = calloc(1, sizeof *tally);
    assert_that(tally);
    for (int turn = 0; turn < 12000 && tally->sums[SUM_REFUSED] < 3; turn++) {
        transport_receive(link_transport(link), turn * 0.005);
        assert_false(transport_next(link_transport(link), &(TransportEvent){0}));
        crew_collect(crew, true, tally, &failure);
        uv_sleep(5);
    }
    assert_int_equal(tally->sums[SUM_REFUSED], 3);
    assert_true(tally->sums[SUM_THREAD_SECONDS] > 0);
    assert_contains(failure.message, "version");
    crew_destroy(crew);
    link_destroy(link);
    free(tally);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_dials_and_its_failure_is_collected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
