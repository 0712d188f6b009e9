// The people and their clients, and what befalls them.
#include <math.h>

#include "protocol/snapshot.h"
#include "tests/support/testing.h"
#include "tests/system/simulation/world.h"

enum { AFTERMATH_SECONDS = 2 }; // For which trouble may still show once it is over.

void people_open(World *world) {
    for (uint32_t i = 0; i < world->options.people; i++) {
        Person *person = &world->people[i];
        snprintf(person->name, sizeof person->name, "person %u", i);
        person->keys = network_keys(i);
        person->server = server_address(world_below(world, SERVERS), 0);
        person->spectates = i % 5 == 4;
        person->idle_until = world->now + world_between(world, 0, 2);
    }
}

static void quit(const World *world, Client *client) {
    if (client->connection) {
        connection_destroy(client->connection);
        transport_flush(client->transport, world->now);
        network_unplug(client->transport);
    }
    *client = (Client){0};
}

void people_close(World *world) {
    for (uint32_t i = 0; i < world->options.people; i++) {
        quit(world, &world->people[i].client);
        quit(world, &world->people[i].twin);
    }
}

Person *people_find(World *world, const char *name) {
    for (uint32_t i = 0; i < world->options.people; i++) {
        if (strcmp(world->people[i].name, name) == 0) {
            return &world->people[i];
        }
    }
    return NULL;
}

static void launch(World *world, Person *person) {
    Client *client = &person->client;
    client->transport = network_client(world->network);
    // With no match to watch, a spectator would never get in.
    person->spectates &= !world->is_calm;
    const ConnectionOptions options = {.transport = client->transport,
                                       .server = person->server,
                                       .name = person->name,
                                       .new_match = world_chance(world, 0.1),
                                       .spectate = person->spectates,
                                       .identity = &person->keys};
    world_trace(world, "%s calls %s%s", person->name, address_text(person->server).text,
                person->spectates ? " to watch" : "");
    Error error;
    assert_ok(connection_create(&options, world->now, &client->connection, &error), &error);
    person->controls = (InputFrame){0};
    person->seconds_cut = 0;
    person->troubled_until = world->now + AFTERMATH_SECONDS;
}

static void cut_off(World *world, Person *person) {
    const double seconds = world_between(world, 0.1, world_chance(world, 0.15) ? 20 : 3);
    const uint32_t ways = 1 + world_below(world, 3);
    static const char *const WAYS[] = {"", "deaf", "mute", "cut off"};
    world_trace(world, "%s is %s for %.2f s", person->name, WAYS[ways], seconds);
    const double until = world->now + seconds;
    network_partition(person->client.transport, ways & 1 ? until : 0, ways & 2 ? until : 0);
    person->cut_until = fmax(person->cut_until, until);
    world->report.tallies[TALLY_PARTITIONS]++;
}

static void leave(World *world, Person *person) {
    world_trace(world, "%s leaves", person->name);
    quit(world, &person->client);
    person->server = server_address(world_below(world, SERVERS), 0);
    person->spectates = world_chance(world, 0.2);
    person->idle_until = world->now + world_between(world, 0, 1);
}

static void kill_client(World *world, Person *person) {
    world_trace(world, "%s's client is killed", person->name);
    person->server = connection_server(person->client.connection);
    network_unplug(person->client.transport);
    quit(world, &person->client);
    person->idle_until = world->now + world_between(world, 0, 3);
}

static void start_twin(World *world, Person *person) {
    world_trace(world, "%s starts a second client", person->name);
    person->server = connection_server(person->client.connection);
    quit(world, &person->twin);
    person->twin = person->client;
    person->client = (Client){0};
    connection_set_input(person->twin.connection, &(InputFrame){0});
}

static void roam(World *world, Person *person) {
    world_trace(world, "%s gets another address", person->name);
    network_change_address(person->client.transport,
                           (Address){ADDRESS_LOOPBACK + SERVERS + world_below(world, 200), 1});
    person->cut_until = fmax(person->cut_until, world->now + 2);
}

static void stall(World *world, Person *person) {
    const double seconds = world_between(world, 0.1, 3);
    world_trace(world, "%s stalls for %.2f s", person->name, seconds);
    person->idle_until = world->now + seconds;
}

void people_disturb(World *world) {
    static void (*const MISHAPS[])(World *, Person *) = {cut_off,     cut_off,    leave, leave,
                                                         kill_client, start_twin, roam,  stall};
    Person *person = &world->people[world_below(world, world->options.people)];
    if (person->client.connection) {
        MISHAPS[world_below(world, COUNT_OF(MISHAPS))](world, person);
    }
}

static uint32_t tick_of_snapshot(World *world, const TransportEvent *event) {
    bool failed = false;
    SnapshotHeader header;
    Reader message = reader_open(&world->unpacker, event->bytes, event->size, &failed);
    snapshot_decode(&message, &header);
    return header.tick;
}

static bool is_playing(const Client *client) {
    return client->connection && connection_state(client->connection) == CONNECTION_PLAYING &&
           !connection_is_reconnecting(client->connection);
}

static void receive(World *world, Person *person, Client *client, const TransportEvent *event) {
    const uint64_t wholes = connection_stats(client->connection).snapshots;
    connection_handle(client->connection, event, world->now);
    if (client == &person->twin || event->kind != TRANSPORT_MESSAGE ||
        event->channel != CHANNEL_SNAPSHOT) {
        return;
    }
    client->peer = event->peer;
    // Comparing takes events before their time, so half of the people are spared until the calm.
    if (is_playing(client) && connection_stats(client->connection).snapshots > wholes &&
        (world->is_calm || (person - world->people) % 2 == 0)) {
        truth_compare(world, person, tick_of_snapshot(world, event));
    }
}

static void step_client(World *world, Person *person, Client *client) {
    transport_receive(client->transport, world->now);
    for (TransportEvent event; transport_next(client->transport, &event);) {
        receive(world, person, client, &event);
    }
    if (world_chance(world, 0.1)) { // Art takes a while to load.
        connection_ready(client->connection, world->now);
    }
    connection_advance(client->connection, world->now);
    transport_flush(client->transport, world->now);
}

static bool is_cut(const World *world, const Person *person) {
    const Connection *connection = person->client.connection;
    const Address at = connection ? connection_server(connection) : person->server;
    return world->now < fmax(person->cut_until, person->idle_until) ||
           world->now < world->servers[at.host - ADDRESS_LOOPBACK].outage_until;
}

// Works out what the faults so far excuse.
static void note_trouble(World *world, Person *person) {
    const bool is_away = !is_playing(&person->client);
    if (is_cut(world, person) || world->weather.loss > 0 || person->twin.connection ||
        (is_away && world->now < person->troubled_until)) {
        person->troubled_until = world->now + AFTERMATH_SECONDS;
    }
    if (is_away || world->now < person->troubled_until ||
        connection_tempo(person->client.connection).is_paused) {
        person->unsteady_until = fmax(person->troubled_until, world->now + AFTERMATH_SECONDS);
    }
    // Losses slow each of the round trips of a return.
    person->seconds_cut += (is_cut(world, person) ? 1
                            : is_away             ? 2 * world->weather.loss
                                                  : 0) /
                           STEPS_PER_SECOND;
    person->may_lose_seat |= person->seconds_cut > GRACE_SECONDS / 2.0 || person->twin.connection;
    if (world->now >= person->unsteady_until ||
        (!is_away && !is_cut(world, person) && world->now > person->cut_until + 5 &&
         !person->may_lose_seat)) {
        person->seconds_cut = 0;
        person->may_lose_seat = false;
    }
}

static void step_twin(World *world, Person *person) {
    step_client(world, person, &person->twin);
    // One that is in another match than its successor is never told.
    if (connection_state(person->twin.connection) > CONNECTION_PLAYING ||
        world_chance(world, 0.005)) {
        world_trace(world, "%s's older client ends", person->name);
        quit(world, &person->twin);
    }
}

static void step_person(World *world, Person *person) {
    Client *client = &person->client;
    if (!client->connection) {
        launch(world, person);
    }
    presses_make(world, person);
    step_client(world, person, client);
    seats_check_client(world, person);
    const ConnectionStats stats = connection_stats(client->connection);
    if (stats.reconnects > client->reconnects) {
        world_trace(world, "%s is back, in match %u", person->name,
                    connection_match_id(client->connection));
    }
    world->report.tallies[TALLY_RECONNECTS] += stats.reconnects - client->reconnects;
    client->reconnects = stats.reconnects;
    if (is_playing(client)) {
        truth_watch(world, person);
    } else if (connection_state(client->connection) > CONNECTION_PLAYING) {
        world_trace(world, "%s: %s", person->name, connection_message(client->connection));
        leave(world, person);
    }
}

void people_step(World *world) {
    for (uint32_t i = 0; i < world->options.people; i++) {
        Person *person = &world->people[i];
        note_trouble(world, person);
        if (person->twin.connection) {
            step_twin(world, person);
        }
        if (person->idle_until <= world->now) {
            step_person(world, person);
        }
    }
}
