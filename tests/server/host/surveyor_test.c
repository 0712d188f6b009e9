#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static const char RULES[] =
    "function game.start()\n"
    "  local points = {}\n"
    "  for i = 0, 9999 do points[2 * i + 1], points[2 * i + 2] = i + 0.5, i % 2 * 3 - 500 end\n"
    "  scene:add { body = { chain = points } }\n"
    "  scene:add { x = 100, body = { circle = 7, vx = 50 } }\n"
    "  scene:add { x = -100, body = { rect = { 10, 20 } } }\n"
    "end\n";

static void outlines_come_whole_to_the_one_who_asks(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.tally = RULES});
    Connection *asker = venue_join(venue, (ConnectionOptions){.game = "tally"})->connection;
    Connection *other = venue_join(venue, (ConnectionOptions){.game = "tally"})->connection;
    venue_run(venue, 2);
    const uint64_t asker_before = connection_stats(asker).bytes_in;
    const uint64_t other_before = connection_stats(other).bytes_in;
    BodyWatch *watch = connection_body_watch(asker);
    watch->is_wanted = true;
    venue_run(venue, 1);
    uint32_t sides[SURVEYED_STATES] = {0};
    float radius = 0;
    for (uint32_t i = 0; i < watch->outlines.count; i++) {
        const SurveyOutline *outline = &watch->outlines.items[i];
        if (outline->state == SURVEYED_STATIC) {
            assert_near(outline->points[0].x, sides[SURVEYED_STATIC] + 0.5, 0);
        }
        sides[outline->state] += outline->point_count - 1;
        radius += outline->state == SURVEYED_DYNAMIC ? outline->radius : 0;
    }
    assert_int_equal(sides[SURVEYED_STATIC], 9999);
    assert_int_equal(sides[SURVEYED_SLEEPING], 4);
    assert_near(radius, 7, 0);
    assert_in_range(connection_stats(asker).bytes_in - asker_before, 70000, 200000);
    assert_in_range(connection_stats(other).bytes_in - other_before, 1, 2000);

    watch->is_wanted = false;
    venue_run(venue, 0.5);
    const uint64_t after = connection_stats(asker).bytes_in;
    venue_run(venue, 1);
    assert_in_range(connection_stats(asker).bytes_in - after, 1, 2000);
    assert_int_equal(watch->outlines.count, 0);
}

static void operator_can_refuse(void **state) {
    Venue *venue =
        venue_open(state, (VenueOptions){.tally = RULES, .shows_bodies = SHOWS_BODIES_TO_NONE});
    Connection *asker = venue_join(venue, (ConnectionOptions){.game = "tally"})->connection;
    connection_body_watch(asker)->is_wanted = true;
    venue_run(venue, 1);
    assert_true(connection_body_watch(asker)->is_refused);
    assert_int_equal(connection_body_watch(asker)->outlines.count, 0);
    assert_int_equal(connection_state(asker), CONNECTION_PLAYING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(outlines_come_whole_to_the_one_who_asks),
        VENUE_TEST(operator_can_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
