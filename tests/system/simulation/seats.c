// Each seat has one owner, who keeps it through any fault that is shorter than the grace.
#include "server/sim/player.h"
#include "tests/system/simulation/world.h"

void seats_check_scene(World *world, const Scene *scene) {
    for (uint32_t i = 0; i < player_count(scene); i++) {
        const Player *player = player_at(scene, i);
        for (uint32_t other = 0; other < i && !player->is_bot; other++) {
            if (strcmp(player_at(scene, other)->name, player->name) == 0) {
                world_fail(world, "%s has two seats in one match", player->name);
            }
        }
    }
}

// While a match changes workers, the old one goes on showing it.
static bool is_live(const World *world, const Wire *wire) {
    return wire && wire->sent_at == world->now &&
           !travel_is_frozen(wire->site->lobby, wire->match_id);
}

void seats_check_wire(World *world, const Wire *wire, const Scene *scene) {
    const Player *player = player_find(scene, wire->member);
    if (player && strcmp(player->name, wire->person->name) != 0) {
        world_fail(world, "%s is in the seat of %s", wire->person->name, player->name);
    }
    for (uint32_t i = 0; is_live(world, wire) && i < world->wires.count; i++) {
        const Wire *other = world->wires.items[i];
        if (other == wire || !is_live(world, other) || other->site->server != wire->site->server) {
            continue;
        }
        if (other->match_id == wire->match_id && other->member == wire->member) {
            world_fail(world, "seat %u of match %u has two connections", wire->member,
                       wire->match_id);
        } else if (other->person == wire->person) {
            world_fail(world, "%s is in two seats of one server", wire->person->name);
        }
    }
}

void seats_check_client(World *world, Person *person) {
    Client *client = &person->client;
    const ConnectionState state = connection_state(client->connection);
    const uint32_t member = connection_player_id(client->connection);
    if (state == CONNECTION_PLAYING && !client->member) {
        world_trace(world, "%s is member %u of match %u at %s", person->name, member,
                    connection_match_id(client->connection),
                    address_text(connection_server(client->connection)).text);
        person->seated_at = world->now;
    } else if (client->member && state > CONNECTION_PLAYING && !person->may_lose_seat &&
               !connection_stats(client->connection).is_finished) {
        world_fail(world, "%s lost their seat: %s", person->name,
                   connection_message(client->connection));
    } else if (client->member && member != client->member && !person->may_lose_seat) {
        world_fail(world, "%s left seat %u and came back to %u", person->name, client->member,
                   member);
    }
    client->member = state == CONNECTION_PLAYING ? member : 0;
}

static bool count_seats(World *world, uint32_t *seats, uint32_t *players, Error *why) {
    for (uint32_t i = 0; i < SERVERS; i++) {
        const Server *server = &world->servers[i];
        uint32_t here = 0;
        for (const Site *site = server->sites; server->directory && site < server->sites + WORKERS;
             site++) {
            here += lobby_counters(site->lobby)->players + lobby_counters(site->lobby)->spectators;
            uint32_t ids[MATCHES_MAX];
            for (uint32_t j = travel_list(site->lobby, ids, MATCHES_MAX); j-- > 0;) {
                const Match *match = lobby_find_match(site->lobby, ids[j]);
                *players += match ? match_player_count(match) - match_bot_count(match) : 0;
            }
        }
        if (!server->directory ||
            directory_fullness(server->directory, world->now).people != here) {
            error_format(why, "server %u has other bookings than seats", i);
            return false;
        }
        *seats += here;
    }
    return true;
}

bool seats_are_settled(World *world, Error *why) {
    uint32_t playing = 0;
    for (uint32_t i = 0; i < world->options.people; i++) {
        const Person *person = &world->people[i];
        if (world->now < person->unsteady_until || world->now > person->compared_at + 1) {
            error_format(why, "the mirror of %s has not converged", person->name);
            return false;
        }
        playing += !person->spectates;
    }
    uint32_t seats = 0;
    uint32_t players = 0;
    if (!count_seats(world, &seats, &players, why)) {
        return false;
    }
    error_format(why, "%u people, of whom %u play, have %u seats and %u players",
                 world->options.people, playing, seats, players);
    return seats == world->options.people && players == playing;
}
