#include "client/load/fleet.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "client/load/bot.h"
#include "client/load/gauge.h"
#include "client/load/outlet.h"

enum {
    CLIENTS_PER_LINK = 48, // Many more overflow the socket's buffer when their snapshots come.
    JOINING_MAX = 48,      // Over all fleets.
    UNPACKER_BYTES = MESSAGE_BYTES_MAX * sizeof(msgpack_object), // No message needs more.
    RETRIES_MAX = 5, // In a row, at a match that has just ended or is still full.
};
#define VACANT_SECONDS 0.2 // For a goodbye to free its seat, besides the network's delay.
#define NEWS_SECONDS 2.0   // Between asking a gateway for a match of which it has yet to hear.

// A place in a match, which churn gives to one client after another.
typedef struct {
    Connection *connection; // NULL while it is vacant.
    double due;             // Of its next turn. Zero once something has arrived for it.
    bool was_filled, playing, failed;
    uint32_t retries;
    uint32_t match_id; // That the client is in or is bound for. Zero while it makes one.
    double join_at;    // When the client set out, or the next may.
    double next_step;
    Bot bot;
    Gauge gauge;
} Place;

typedef struct {
    uint32_t id;    // Zero until it has been made.
    Address server; // Where it was last played, once it has been moved. Otherwise, all zero.
    bool is_being_made;
    uint32_t playing;
} Table;

struct Fleet {
    FleetOptions options;
    uint32_t number;
    Place *places; // Table by table.
    Table *tables;
    Outlet *outlets;
    struct pollfd *sockets; // One for each outlet.
    uint32_t outlet_count;  // Of those that have been wanted.
    uint32_t asked;         // Clients of the whole test.
    uint32_t capacity, wanted, joining, playing, seated;
    bool leaving, was_refused;
    double now, churn_rate, churn_owed;
    Unpacker unpacker; // For all its clients, so that it stays in the cache.
    Random random;
    Error failure;
    Tally tally;
};

static uint32_t outlets_for(uint32_t places) {
    return (places + CLIENTS_PER_LINK - 1) / CLIENTS_PER_LINK;
}

// Counts over the whole test, from zero.
static uint32_t rank_of(const Fleet *fleet, uint32_t index) {
    const uint32_t players = fleet->options.players;
    return (index / players * fleet->options.fleets + fleet->number) * players + index % players;
}

static Table *table_of(const Fleet *fleet, const Place *place) {
    return &fleet->tables[(place - fleet->places) / fleet->options.players];
}

static Place *party_of(const Fleet *fleet, const Place *place) {
    return &fleet->places[(table_of(fleet, place) - fleet->tables) * fleet->options.players];
}

static bool is_light(const Fleet *fleet, const Place *place) {
    const uint32_t every = fleet->options.check_every;
    return every > 1 && rank_of(fleet, (uint32_t)(place - fleet->places)) % every != 0;
}

static void free_fleet(Fleet *fleet) {
    reader_free_unpacker(&fleet->unpacker);
    free(fleet->sockets);
    free(fleet->outlets);
    free(fleet->tables);
    free(fleet->places);
    free(fleet);
}

Fleet *fleet_create(const FleetOptions *options, uint32_t number) {
    REQUIRE(number < options->fleets && options->fleets <= options->matches);
    REQUIRE(options->players >= 1 && options->matches * options->players <= FLEET_CLIENTS_MAX);
    Fleet *fleet = calloc(1, sizeof *fleet);
    if (!fleet) {
        return NULL;
    }
    const uint32_t tables = (options->matches - number + options->fleets - 1) / options->fleets;
    fleet->options = *options;
    fleet->number = number;
    fleet->random.state = number;
    fleet->churn_owed = (double)number / options->fleets; // So that fleets take turns.
    fleet->capacity = tables * options->players;
    fleet->places = calloc(fleet->capacity, sizeof *fleet->places);
    fleet->tables = calloc(tables, sizeof *fleet->tables);
    fleet->outlets = calloc(outlets_for(fleet->capacity), sizeof *fleet->outlets);
    fleet->sockets = calloc(outlets_for(fleet->capacity), sizeof *fleet->sockets);
    fleet->unpacker.zone = msgpack_zone_new(UNPACKER_BYTES);
    if (!fleet->unpacker.zone || !fleet->places || !fleet->tables || !fleet->outlets ||
        !fleet->sockets) {
        free_fleet(fleet);
        return NULL;
    }
    return fleet;
}

static void vacate(Fleet *fleet, Place *place) {
    if (!place->connection) {
        return;
    }
    Table *table = table_of(fleet, place);
    table->is_being_made &= place->match_id != 0;
    table->playing -= place->playing;
    --*(place->playing ? &fleet->playing : &fleet->joining);
    connection_destroy(place->connection);
    const Impairment *network = &fleet->options.impairment;
    place->connection = NULL;
    place->due = 0;
    place->playing = false;
    place->gauge = (Gauge){0};
    place->bot.buttons = 0; // One that ended this match must not end the next at once.
    place->join_at = fleet->now + VACANT_SECONDS + (network->lag_ms + network->jitter_ms) / 1000;
}

static void withdraw(Fleet *fleet, uint32_t clients) {
    double *sums = fleet->tally.sums;
    while (fleet->wanted > 0 && rank_of(fleet, fleet->wanted - 1) >= clients) {
        Place *place = &fleet->places[--fleet->wanted];
        vacate(fleet, place);
        sums[SUM_JOINED] -= place->was_filled;
        table_of(fleet, place)->id = 0;
        *place = (Place){.join_at = place->join_at};
    }
    for (Place *place = fleet->places; place < fleet->places + fleet->wanted; place++) {
        place->failed = false;
    }
    tally_forget_refusals(&fleet->tally);
    fleet->was_refused = false;
    if (sums[SUM_DROPPED] == 0) {
        fleet->failure = (Error){0};
    }
}

void fleet_want(Fleet *fleet, uint32_t clients) {
    if (clients < fleet->asked) {
        withdraw(fleet, clients);
    }
    fleet->asked = clients;
    while (fleet->wanted < fleet->capacity && rank_of(fleet, fleet->wanted) < clients) {
        fleet->places[fleet->wanted].bot = bot_make(rank_of(fleet, fleet->wanted));
        fleet->wanted++;
    }
    while (fleet->outlet_count < outlets_for(fleet->wanted)) {
        fleet->sockets[fleet->outlet_count++] = (struct pollfd){.fd = -1, .events = POLLIN};
    }
    fleet->churn_rate = fleet->options.churn * fleet->wanted / fmax(clients, 1);
}

void fleet_leave(Fleet *fleet) {
    fleet->leaving = true;
    for (uint32_t i = 0; i < fleet->wanted; i++) {
        vacate(fleet, &fleet->places[i]);
    }
}

bool fleet_is_leaving(const Fleet *fleet) {
    for (uint32_t i = 0; i < fleet->outlet_count; i++) {
        if (fleet->outlets[i].link && link_is_closing(fleet->outlets[i].link)) {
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
    for (uint32_t i = 0; i < fleet->outlet_count; i++) {
        link_destroy(fleet->outlets[i].link);
    }
    free_fleet(fleet);
}

static void fail(Fleet *fleet, Place *place, const char *message) {
    if (!fleet->failure.message[0]) {
        error_format(&fleet->failure, "%s", message);
    }
    fleet->tally.sums[place->playing ? SUM_DROPPED : SUM_REFUSED]++;
    fleet->was_refused |= !place->playing;
    place->failed = true;
    vacate(fleet, place);
}

static Status dial(Fleet *fleet, uint32_t index, Error *error) {
    Link **link = &fleet->outlets[index / CLIENTS_PER_LINK].link;
    if (!*link) {
        LinkOptions options = link_default_options();
        options.max_peers = 3 * CLIENTS_PER_LINK; // One in use, one closing and one being dialled.
        options.is_unordered = true;
        options.impairment = fleet->options.impairment;
        options.impairment.seed += rank_of(fleet, index) + 1;
        if (address_is_loopback(fleet->options.server)) {
            options.address.host = ADDRESS_LOOPBACK;
        }
        const Status status = link_create(&options, link, error);
        if (status != STATUS_OK) {
            return status;
        }
        fleet->sockets[index / CLIENTS_PER_LINK].fd = link_socket(*link);
    }
    Place *place = &fleet->places[index];
    const Address moved_to = table_of(fleet, place)->server;
    char name[PLAYER_NAME_BYTES];
    snprintf(name, sizeof name, "load %u", rank_of(fleet, index) + 1);
    const ConnectionOptions options = {
        .transport = link_transport(*link),
        .server = place->match_id && moved_to.port ? moved_to : fleet->options.server,
        .game = fleet->options.game,
        .name = name,
        .match_id = place->match_id,
        .new_match = place->match_id == 0,
        .password = fleet->options.password,
        .never_reconnects = !fleet->options.reconnects,
        .discards_scene = is_light(fleet, place),
        .unpacker = &fleet->unpacker,
    };
    return connection_create(&options, fleet->now, &place->connection, error);
}

// Does nothing while too many are on their way, or another client is making the match.
static void start_joining(Fleet *fleet, uint32_t index) {
    Place *place = &fleet->places[index];
    Table *table = table_of(fleet, place);
    if (fleet->leaving || fleet->was_refused || place->failed || fleet->now < place->join_at ||
        fleet->joining * fleet->options.fleets >= JOINING_MAX || table->is_being_made) {
        return;
    }
    place->match_id = table->id;
    place->join_at = fleet->now;
    Error error;
    if (dial(fleet, index, &error) != STATUS_OK) {
        fleet->tally.sums[SUM_UNEQUIPPED]++;
        fail(fleet, place, error.message);
        return;
    }
    table->is_being_made = table->id == 0;
    fleet->joining++;
}

// A gateway learns late of a match that another replica has made.
static bool is_news_to_gateway(const Fleet *fleet, const Place *place) {
    const uint32_t players = fleet->options.players;
    const Place *party = party_of(fleet, place);
    for (const Place *other = party; other < party + players; other++) {
        const Connection *connection = other->connection;
        if (connection && connection_has_gateway(connection) &&
            connection_state(connection) < CONNECTION_ENDED &&
            connection_match_id(connection) == place->match_id) {
            return true;
        }
    }
    return false;
}

static void handle_end(Fleet *fleet, Place *place) {
    Table *table = table_of(fleet, place);
    const RefusalReason refusal = connection_refusal(place->connection);
    const bool is_finished = connection_stats(place->connection).is_finished;
    if (refusal == REFUSAL_SEAT_GONE && fleet->options.reconnects) {
        // It joined after the last checkpoint. As a player would, it joins again.
        fleet->tally.sums[SUM_SEATS_LOST]++;
        vacate(fleet, place);
        return;
    }
    const bool is_missed = !place->playing && refusal == REFUSAL_NO_SUCH_MATCH;
    // On a poor network, a newcomer can overtake the goodbye of the client that it replaces.
    const bool is_hasty = place->was_filled && refusal == REFUSAL_MATCH_FULL;
    const bool is_news = is_missed && place->match_id && is_news_to_gateway(fleet, place);
    const bool is_early = is_hasty || is_news;
    if (!(is_finished || is_missed || is_early) || place->retries++ == RETRIES_MAX) {
        fleet->tally.sums[SUM_TURNED_AWAY] += !place->playing && refusal != REFUSAL_OTHER;
        fail(fleet, place, connection_message(place->connection));
        return;
    }
    if (!is_early && table->id == place->match_id) {
        table->id = 0;
        fleet->tally.sums[SUM_FINISHED]++;
    }
    vacate(fleet, place);
    place->join_at += is_news ? NEWS_SECONDS : 0;
}

static void start_playing(Fleet *fleet, Place *place) {
    durations_add(&fleet->tally.timings[TIMING_JOIN], (fleet->now - place->join_at) * 1000);
    fleet->tally.sums[SUM_JOINED] += !place->was_filled;
    place->was_filled = place->playing = true;
    place->retries = 0;
    if (table_of(fleet, place)->playing++ == 0) { // Missing earlier matches was no failure, then.
        for (uint32_t i = 0; i < fleet->options.players; i++) {
            party_of(fleet, place)[i].retries = 0;
        }
    }
    fleet->playing++;
    fleet->joining--;
}

static void tap_something(Place *place, const GameInfo *game) {
    const Picture picture = connection_sample(place->connection);
    Gesture tap;
    if (bot_choose_tap(&place->bot, game, &picture, &tap)) {
        connection_send_gesture(place->connection, &tap);
    }
}

// A match that has moved may have another id, and newcomers must look for it where it is. In a
// fleet it keeps its id, and only the gateway lets them in.
static void follow_match(Fleet *fleet, Place *place) {
    Table *table = table_of(fleet, place);
    if (table->id == place->match_id) {
        table->id = connection_match_id(place->connection);
        table->server = connection_server(place->connection);
    }
    place->match_id = connection_match_id(place->connection);
}

static void read_news(Fleet *fleet, Place *place) {
    const ConnectionStats stats = connection_stats(place->connection);
    if (stats.redirects > 0 && stats.reconnects != place->gauge.reconnects &&
        !connection_has_gateway(place->connection)) {
        follow_match(fleet, place);
    }
    gauge_read(&place->gauge, &stats, connection_game(place->connection), fleet->now,
               &fleet->tally);
}

static void steer(Fleet *fleet, Place *place) {
    const double now = fleet->now, period = 1.0 / CONNECTION_SENDS_PER_SECOND;
    const GameInfo *game = connection_game(place->connection);
    if (now >= place->next_step) {
        place->next_step = (place->next_step + period > now ? place->next_step : now) + period;
        const InputFrame controls = bot_step(&place->bot, game);
        connection_set_input(place->connection, &controls);
        if (bot_wants_to_tap(&place->bot) && !is_light(fleet, place)) {
            tap_something(place, game);
        }
    }
}

static void advance_client(Fleet *fleet, Place *place) {
    Connection *connection = place->connection;
    if (place->match_id == 0 && connection_match_id(connection) != 0) {
        Table *table = table_of(fleet, place);
        table->id = place->match_id = connection_match_id(connection);
        table->server = (Address){0};
        table->is_being_made = false;
    }
    const ConnectionState state = connection_state(connection);
    if (state == CONNECTION_ENDED || state == CONNECTION_FAILED) {
        handle_end(fleet, place);
        return;
    }
    if (state == CONNECTION_LOADING) {
        connection_ready(connection, fleet->now);
    } else if (state == CONNECTION_PLAYING) {
        if (!place->playing) {
            start_playing(fleet, place);
        }
        if (place->due == 0) {
            read_news(fleet, place);
        }
        steer(fleet, place);
    }
    if (fleet->now >= connection_next_deadline(connection)) {
        connection_advance(connection, fleet->now);
    }
    const bool is_playing = place->playing && connection_state(connection) == CONNECTION_PLAYING;
    place->due = is_playing ? connection_next_deadline(connection) : 0;
}

// A match's last player stays, which keeps it going, unless it is a match for one.
static bool send_one_away(Fleet *fleet) {
    const uint32_t first = (uint32_t)random_below(&fleet->random, fleet->wanted);
    for (uint32_t i = 0; i < fleet->wanted; i++) {
        Place *place = &fleet->places[(first + i) % fleet->wanted];
        Table *table = table_of(fleet, place);
        if (place->playing && (table->playing > 1 || fleet->options.players == 1)) {
            vacate(fleet, place);
            table->id = table->playing > 0 ? table->id : 0;
            fleet->tally.sums[SUM_CHURNED]++;
            return true;
        }
    }
    return false;
}

static void churn(Fleet *fleet, double seconds) {
    fleet->churn_owed += seconds * fleet->churn_rate;
    while (fleet->churn_owed >= 1) {
        fleet->churn_owed = send_one_away(fleet) ? fleet->churn_owed - 1 : 0;
    }
}

static void receive(Fleet *fleet, Link *link, Place *first, const Place *end) {
    transport_receive(link_transport(link), fleet->now);
    for (TransportEvent event; transport_next(link_transport(link), &event);) {
        connection_prefetch(event.context, true);
        connection_handle(event.context, &event, fleet->now);
        for (Place *place = first; place < end; place++) {
            if (place->connection == event.context) {
                place->due = 0;
                break;
            }
        }
    }
}

// Most sockets and clients have nothing to do at any one moment, and thousands of clients do not
// fit in the processor's caches. So those are not touched.
static void advance_outlet(Fleet *fleet, uint32_t outlet) {
    const uint32_t first = outlet * CLIENTS_PER_LINK;
    const uint32_t end =
        first + CLIENTS_PER_LINK < fleet->wanted ? first + CLIENTS_PER_LINK : fleet->wanted;
    Link *link = fleet->outlets[outlet].link;
    if (link && (fleet->sockets[outlet].revents || fleet->now >= link_next_deadline(link))) {
        receive(fleet, link, fleet->places + first, fleet->places + end);
    }
    for (const Place *place = fleet->places + first; place < fleet->places + end; place++) {
        if (place->due > 0 && fleet->now >= place->due) {
            connection_prefetch(place->connection, false);
        }
    }
    for (uint32_t i = first; i < end; i++) {
        if (!fleet->places[i].connection) {
            start_joining(fleet, i);
        } else if (fleet->now >= fleet->places[i].due) {
            advance_client(fleet, &fleet->places[i]);
        }
    }
    if (link) {
        transport_flush(link_transport(link), fleet->now);
    }
}

void fleet_advance(Fleet *fleet, double now) {
    const double seconds = now - fleet->now;
    fleet->now = now;
    if (fleet->playing > 0) {
        fleet->tally.sums[SUM_CLIENT_SECONDS] += seconds * fleet->playing;
        churn(fleet, seconds);
    }
    (void)poll(fleet->sockets, fleet->outlet_count, 0); // A failure only delays the reading.
    for (uint32_t outlet = 0; outlet < fleet->outlet_count; outlet++) {
        advance_outlet(fleet, outlet);
    }
}

static uint32_t count_seated(const Fleet *fleet) {
    uint32_t count = 0;
    for (const Place *place = fleet->places; place < fleet->places + fleet->wanted; place++) {
        count += place->playing && !connection_is_reconnecting(place->connection);
    }
    return count;
}

void fleet_account(Fleet *fleet, bool closes) {
    double *sums = fleet->tally.sums;
    sums[SUM_SEATED] -= fleet->seated;
    fleet->seated = count_seated(fleet);
    sums[SUM_SEATED] += fleet->seated;
    for (uint32_t i = 0; i < fleet->outlet_count; i++) {
        outlet_account(&fleet->outlets[i], &fleet->tally);
    }
    for (uint32_t i = 0; closes && i < fleet->wanted; i++) {
        gauge_close(&fleet->places[i].gauge, fleet->now, &fleet->tally);
    }
}

Tally *fleet_tally(Fleet *fleet) {
    return &fleet->tally;
}

const char *fleet_failure(const Fleet *fleet) {
    return fleet->failure.message;
}
