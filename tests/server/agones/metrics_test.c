#include "server/ops/metrics.h"

#include <string.h>

#include "tests/support/testing.h"

static char *page_of(AgonesFigures fleet) {
    const ControlStatus status = {.name = ""};
    const SafekeepingFigures figures = {.fleet = fleet};
    size_t size = 0;
    char *page = metrics_format(&status, NULL, &figures, NULL, &size);
    assert_that(page);
    return page;
}

static void only_a_server_of_a_fleet_has_its_metrics(void **state) {
    (void)state;
    char *page = page_of(agones_figures(NULL));
    assert_null(strstr(page, "juggler_agones"));
    free(page);

    page = page_of((AgonesFigures){.is_in_fleet = true,
                                   .stage = STAGE_EMPTYING,
                                   .sidecar = {.pings = 5, .errors = 2},
                                   .retirement = {.stuck = 3, .setbacks = 7}});
    assert_contains(page, "\njuggler_agones_connected 0\n");
    assert_contains(page, "\njuggler_agones_pings_total 5\n");
    assert_contains(page, "\njuggler_agones_errors_total 2\n");
    assert_contains(page, "\njuggler_retiring 1\n");
    assert_contains(page, "\njuggler_retiring_stuck_matches 3\n");
    assert_contains(page, "\njuggler_retiring_setbacks_total 7\n");
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_server_of_a_fleet_has_its_metrics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
