// Each press reaches the match once at most, as its own player's, and once exactly if all is well.
#include "server/sim/player.h"
#include "tests/system/simulation/world.h"

// All the buttons come round in 8 s, which is longer than any press can be on its way.
static const double TAP_SECONDS = 0.25;
static const double ARRIVAL_SECONDS = 1.5;

static void check_arrivals(World *world, Person *person) {
    for (uint32_t button = 0; button < TAP_BUTTONS; button++) {
        const double pressed_at = person->pressed_at[button];
        if (pressed_at > person->unsteady_until && world->now > pressed_at + ARRIVAL_SECONDS) {
            world_fail(world, "a press by %s was lost on a sound connection", person->name);
        }
    }
}

void presses_make(World *world, Person *person) {
    Connection *connection = person->client.connection;
    if (person->spectates || world->now < person->next_tap ||
        connection_state(connection) != CONNECTION_PLAYING) {
        return;
    }
    person->next_tap = world->now + world_between(world, TAP_SECONDS, 2 * TAP_SECONDS);
    InputFrame *controls = &person->controls;
    const uint32_t button = person->taps++ % TAP_BUTTONS;
    for (int axis = 0; axis < 2; axis++) {
        controls->sticks[0][axis] =
            (int8_t)world_between(world, -INPUT_STICK_FULL, INPUT_STICK_FULL);
    }
    if (world->options.game) {
        controls->buttons = (uint32_t)random_next(&world->random);
        connection_set_input(connection, controls);
        return;
    }
    check_arrivals(world, person);
    if (world->now >= person->next_hold) {
        person->next_hold = world->now + world_between(world, 2, 4);
        controls->buttons ^= 1U << HOLD_BUTTON;
        if (controls->buttons) {
            person->pressed_at[HOLD_BUTTON] = world->now;
        }
    }
    InputFrame down = *controls;
    down.buttons |= 1U << button;
    connection_set_input(connection, &down);
    connection_set_input(connection, controls);
    person->pressed_at[button] = world->now;
}

static void check_player(World *world, Person *person, const Player *player) {
    // The match lets go for a player who is silent or away, and sees a new press on their return.
    if (!player->connected) {
        person->troubled_until = world->now + ARRIVAL_SECONDS;
    }
    for (uint32_t left = player->pressed; left; left &= left - 1) {
        const int button = __builtin_ctz(left);
        const bool is_excused = button == HOLD_BUTTON && world->now < person->troubled_until;
        if (person->pressed_at[button] == 0 && !is_excused) {
            world_fail(world, "a %s by %s was applied twice",
                       button == HOLD_BUTTON ? "held button's press" : "press", person->name);
        }
        person->pressed_at[button] = 0;
        world->report.tallies[TALLY_PRESSES]++;
    }
}

void presses_check(World *world, const Scene *scene) {
    for (uint32_t i = 0; !world->options.game && i < player_count(scene); i++) {
        const Player *player = player_at(scene, i);
        Person *person = people_find(world, player->name);
        // A seat that they have left behind says nothing of their present one.
        if (person && (player->pressed || player->id == person->client.member)) {
            check_player(world, person, player);
        }
    }
}
