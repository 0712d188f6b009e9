// From what a lagging player sees to what their shot hits.
#include <math.h>

#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

// The target covers its own radius in two and a half ticks.
static const char RANGE[] =
    "game.rewind = 0.5\n"
    "game.inputs = { fire = { button = 'space' } }\n"
    "function game.start()\n"
    "  scene:add { y = 100, z = 7, width = 20, height = 20, body = { circle = 5, vx = 120 } }\n"
    "end\n"
    "function game.update()\n"
    "  local player = match:players()[1]\n"
    "  if player and player:pressed('fire') then\n"
    "    local x, y = player.pointer.x, player.pointer.y\n"
    "    print('seen ' .. #scene:at(x, y, { seen_by = player }) .. ' now ' .. #scene:at(x, y))\n"
    "  end\n"
    "end\n";

static int32_t drawn_x(Connection *connection) {
    const Picture picture = connection_sample(connection);
    for (uint32_t i = 0; i < picture.count; i++) {
        const float *numbers = picture.nodes[i]->appearance.numbers;
        if (numbers[NUMBER_Z] == 7) {
            return (int32_t)lroundf(numbers[NUMBER_X]);
        }
    }
    return -1000;
}

static void shots_at_what_is_drawn_hit_only_as_the_player_saw_it(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.tally = RANGE});
    network_set_conditions(venue->network,
                           (NetworkConditions){.round_trip_seconds = 0.15, .jitter_seconds = 0.03});
    Connection *connection = venue_join(venue, (ConnectionOptions){.game = "tally"})->connection;
    venue_run(venue, 2);
    for (int shot = 0; shot < 12; shot++) {
        InputFrame frame = {.buttons = 1, .pointer = {drawn_x(connection), 100}};
        connection_set_input(connection, &frame);
        venue_run(venue, 0.1);
        frame.buttons = 0;
        connection_set_input(connection, &frame);
        venue_run(venue, 0.21);
    }
    venue_run(venue, 0.5);
    assert_int_equal(venue_count_in_log(venue, "seen 1 now 0"), 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(shots_at_what_is_drawn_hit_only_as_the_player_saw_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
