#include "client/load/fleet.h"

#include <math.h>
#include <stdlib.h>

#include "client/load/histogram.h"
#include "client/mirror/connection.h"
#include "protocol/link/link.h"

enum {
    CLIENTS_PER_LINK = 48, // Many more overflow the socket's buffer when their snapshots come.
    JOINING_MAX = 48,
};
#define TURN_RADIANS 0.02 // Of each stick, from one input to the next.

typedef struct {
    Connection *connection; // NULL until its turn to join.
    bool joined, gone;
    double heading;
    double next_turn;
    uint64_t snapshots;
    double last_snapshot; // Its time, or zero.
} Client;

typedef struct {
    uint64_t snapshots, bytes_down, bytes_up;
} Totals;

struct Fleet {
    FleetOptions options;
    FleetProgress progress;
    Client *clients; // Match by match. The first of each makes it.
    uint32_t client_count, started;
    Link **links;
    uint32_t link_count;
    bool leaving, measuring;
    double measured_from;
    Totals at_start;
    Histogram round_trips, gaps;
};

static Status open_links(Fleet *fleet, Error *error) {
    LinkOptions options = link_default_options();
    options.max_peers = 3 * CLIENTS_PER_LINK; // One in use, one closing and one being dialled.
    options.impairment = fleet->options.impairment;
    if (address_is_loopback(fleet->options.server)) {
        options.address.host = ADDRESS_LOOPBACK;
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < fleet->link_count; i++) {
        options.impairment.seed++;
        status = link_create(&options, &fleet->links[i], error);
    }
    return status;
}

Status fleet_create(const FleetOptions *options, Fleet **out, Error *error) {
    const uint32_t count = options->matches * options->players;
    REQUIRE(count >= 1 && count <= FLEET_CLIENTS_MAX);
    *out = NULL;
    const uint32_t link_count = (count + CLIENTS_PER_LINK - 1) / CLIENTS_PER_LINK;
    Fleet *fleet = calloc(1, sizeof *fleet);
    Client *clients = calloc(count, sizeof *clients);
    Link **links = calloc(link_count, sizeof *links);
    if (!fleet || !clients || !links) {
        free(fleet);
        free(clients);
        free(links);
        return error_set(error, STATUS_NO_MEMORY, "no memory for %u clients", count);
    }
    fleet->options = *options;
    fleet->clients = clients;
    fleet->client_count = count;
    fleet->links = links;
    fleet->link_count = link_count;
    const Status status = open_links(fleet, error);
    if (status != STATUS_OK) {
        fleet_destroy(fleet);
        return status;
    }
    *out = fleet;
    return STATUS_OK;
}

void fleet_leave(Fleet *fleet) {
    fleet->leaving = true;
    for (uint32_t i = 0; i < fleet->client_count; i++) {
        connection_destroy(fleet->clients[i].connection);
        fleet->clients[i].connection = NULL;
    }
}

bool fleet_is_leaving(const Fleet *fleet) {
    for (uint32_t i = 0; i < fleet->link_count; i++) {
        if (link_is_closing(fleet->links[i])) {
            return true;
        }
    }
    return false;
}

void fleet_destroy(Fleet *fleet) {
    if (!fleet) {
        return;
    }
    fleet_leave(fleet);
    for (uint32_t i = 0; i < fleet->link_count; i++) {
        link_destroy(fleet->links[i]);
    }
    free(fleet->links);
    free(fleet->clients);
    free(fleet);
}

static void note_failure(Fleet *fleet, Client *client, const char *message) {
    FleetProgress *progress = &fleet->progress;
    if (progress->refused + progress->dropped == 0) {
        error_format(&progress->first_failure, "%s", message);
    }
    ++*(client->joined ? &progress->dropped : &progress->refused);
    client->gone = true;
}

// Does nothing while too many are on their way, or the client's match has yet to be made.
static void start_joining(Fleet *fleet, uint32_t index, double now) {
    const FleetProgress *progress = &fleet->progress;
    const uint32_t place = index % fleet->options.players;
    const Connection *maker = fleet->clients[index - place].connection;
    const uint32_t match_id = maker ? connection_match_id(maker) : 0;
    if (fleet->leaving || progress->refused > 0 ||
        fleet->started - progress->joined >= JOINING_MAX || (place > 0 && match_id == 0)) {
        return;
    }
    char name[PLAYER_NAME_BYTES];
    snprintf(name, sizeof name, "load %u", index + 1);
    const ConnectionOptions options = {
        .transport = link_transport(fleet->links[index / CLIENTS_PER_LINK]),
        .server = fleet->options.server,
        .game = fleet->options.game,
        .name = name,
        .match_id = match_id,
        .new_match = place == 0,
        .password = fleet->options.password,
        .never_reconnects = !fleet->options.reconnects,

    };
    Client *client = &fleet->clients[index];
    client->heading = index;
    fleet->started++;
    Error error;
    if (connection_create(&options, now, &client->connection, &error) != STATUS_OK) {
        note_failure(fleet, client, error.message);
    }
}

static void steer(Client *client, double now) {
    const double period = 1.0 / CONNECTION_SENDS_PER_SECOND;
    client->next_turn =
        client->next_turn + period > now ? client->next_turn + period : now + period;
    client->heading += TURN_RADIANS;
    InputFrame controls = {0};
    for (uint32_t i = 0; i < connection_game(client->connection)->stick_count; i++) {
        controls.sticks[i][0] = (int8_t)lround(INPUT_STICK_FULL * cos(client->heading + i));
        controls.sticks[i][1] = (int8_t)lround(INPUT_STICK_FULL * sin(client->heading + i));
    }
    connection_set_input(client->connection, &controls);
}

static void observe(Fleet *fleet, Client *client, double now) {
    const ConnectionStats stats = connection_stats(client->connection);
    for (; client->snapshots < stats.snapshots; client->snapshots++) {
        if (fleet->measuring && client->last_snapshot > 0) {
            histogram_add(&fleet->gaps, (now - client->last_snapshot) * 1000);
            histogram_add(&fleet->round_trips, stats.round_trip_seconds * 1000);
        }
        client->last_snapshot = now;
    }
}

static void advance_client(Fleet *fleet, Client *client, double now) {
    Connection *connection = client->connection;
    const ConnectionState state = connection_state(connection);
    if (state == CONNECTION_ENDED || state == CONNECTION_FAILED) {
        note_failure(fleet, client, connection_message(connection));
        return;
    }
    if (state == CONNECTION_LOADING) {
        connection_ready(connection, now);
    } else if (state == CONNECTION_PLAYING) {
        fleet->progress.joined += !client->joined;
        client->joined = true;
        observe(fleet, client, now);
        if (now >= client->next_turn) {
            steer(client, now);
        }
    }
    if (now >= connection_next_deadline(connection)) {
        connection_advance(connection, now);
    }
}

void fleet_advance(Fleet *fleet, double now) {
    for (uint32_t link = 0; link < fleet->link_count; link++) {
        Transport *transport = link_transport(fleet->links[link]);
        transport_receive(transport, now);
        for (TransportEvent event; transport_next(transport, &event);) {
            connection_handle(event.context, &event, now);
        }
        const uint32_t first = link * CLIENTS_PER_LINK;
        for (uint32_t i = first; i < first + CLIENTS_PER_LINK && i < fleet->client_count; i++) {
            Client *client = &fleet->clients[i];
            if (client->gone) {
                continue;
            }
            if (client->connection) {
                advance_client(fleet, client, now);
            } else {
                start_joining(fleet, i, now);
            }
        }
        transport_flush(transport, now);
    }
}

const FleetProgress *fleet_progress(const Fleet *fleet) {
    return &fleet->progress;
}

static Totals add_up(const Fleet *fleet) {
    Totals totals = {0};
    for (uint32_t i = 0; i < fleet->client_count; i++) {
        totals.snapshots += fleet->clients[i].snapshots;
    }
    for (uint32_t i = 0; i < fleet->link_count; i++) {
        const LinkCounters counters = link_counters(fleet->links[i]);
        totals.bytes_down += counters.bytes_in;
        totals.bytes_up += counters.bytes_out;
    }
    return totals;
}

void fleet_start_measuring(Fleet *fleet, double now) {
    fleet->measuring = true;
    fleet->measured_from = now;
    fleet->at_start = add_up(fleet);
}

FleetResult fleet_result(const Fleet *fleet, double now) {
    FleetResult result = {0};
    for (uint32_t i = 0; i < fleet->client_count; i++) {
        Connection *connection = fleet->clients[i].connection;
        if (fleet->clients[i].joined) {
            const ConnectionStats stats = connection_stats(connection);
            result.checksums += stats.checksums;
            result.reconnects += stats.reconnects;
            // A message that could not be read leaves a mirror as wrong as a bad checksum does.
            result.mismatches += stats.mismatches + stats.bad_messages;
        }
    }
    if (!fleet->measuring || now <= fleet->measured_from) {
        return result;
    }
    result.seconds = now - fleet->measured_from;
    const Totals end = add_up(fleet), start = fleet->at_start;
    const double client_seconds = result.seconds * fleet->client_count;
    result.snapshots_per_second = (double)(end.snapshots - start.snapshots) / client_seconds;
    result.down_bytes_per_second = (double)(end.bytes_down - start.bytes_down) / client_seconds;
    result.up_bytes_per_second = (double)(end.bytes_up - start.bytes_up) / client_seconds;
    result.rtt_ms_p99 = histogram_percentile(&fleet->round_trips, 0.99);
    result.snapshot_gap_ms_p99 = histogram_percentile(&fleet->gaps, 0.99);
    return result;
}
