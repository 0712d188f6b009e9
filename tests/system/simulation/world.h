// What the parts of the simulation share.
#pragma once

#include "client/mirror/connection.h"
#include "server/host/travel.h"
#include "server/store/store.h"
#include "shared/base/array.h"
#include "shared/base/id_map.h"
#include "shared/base/random.h"
#include "tests/support/network.h"
#include "tests/support/scratch.h"
#include "tests/system/simulation/simulation.h"

enum { SERVERS = 2, WORKERS = 2, MATCHES_MAX = 64, STEPS_PER_SECOND = 60, GRACE_SECONDS = 10 };

// Each tap takes the next button, so a press that comes twice cannot pass for another.
enum { TAP_BUTTONS = INPUT_BUTTONS_MAX - 1, HOLD_BUTTON = TAP_BUTTONS };

enum { TRUTHS_KEPT = 32 }; // Snapshots. One that takes longer to arrive is not compared.

typedef struct World World;

typedef struct {
    Transport tap; // What the lobby is given: see wiretap.c.
    Transport *transport;
    Lobby *lobby;
    World *world;
    uint32_t server;
    bool is_ticking;
    IdMap ticks; // Of each match, as the present tick began.
} Site;

typedef struct {
    ScratchPath folder;
    KeyPair keys;
    Store *store;
    Directory *directory; // NULL while it is down.
    Site sites[WORKERS];
    double idle_until;   // Stalled, or down.
    double outage_until; // Or cut off.
} Server;

typedef enum { MOVE_NONE, MOVE_PACKED, MOVE_ADOPTED } MoveStage;

typedef struct {
    MoveStage stage;
    double due;
    Site *source, *target;
    uint32_t match_id, new_id;
    Writer luggage;
} Move;

typedef struct {
    uint32_t words[WORD_COUNT];
    float numbers[NUMBER_COUNT];
    uint64_t declared; // A hash.
    bool is_needed;    // In view, and not merely allowed.
} TrueNode;

// What one client may see at one tick, by rising id.
typedef struct {
    uint32_t tick;
    bool is_cut; // Its snapshot had no room for every node.
    ARRAY(TrueNode) nodes;
} Truth;

typedef struct {
    uint32_t tick;
    uint64_t hash;
    double sent_at;
    bool is_given;
} SentEvent;

// One connection, as seen on the wire.
typedef struct {
    const Site *site;
    struct Person *person;
    uint32_t match_id, member;
    double sent_at;
    bool is_cut;   // Its last snapshot was.
    IdMap ids;     // By slot, from 1.
    IdMap secrets; // For each hidden node, the tick since which it has been.
    uint32_t truth_count;
    Truth truths[TRUTHS_KEPT];
    uint32_t last_event, judged_events;
    ARRAY(SentEvent) events;
} Wire;

typedef struct {
    Transport *transport;
    Connection *connection; // Or NULL.
    PeerId peer;            // From which its last snapshot came.
    uint32_t member;
    uint32_t reconnects;
} Client;

typedef struct Person {
    char name[PLAYER_NAME_BYTES];
    KeyPair keys;
    Client client;
    Client twin; // An older one with the same key, which is yet to learn that it is replaced.
    Address server;
    bool spectates;
    double idle_until; // Away, loading or stalled.
    double cut_until;
    double seated_at;
    double compared_at;
    double troubled_until; // By anything but delay and hand-overs...
    double unsteady_until; // ...or by those too.
    double seconds_cut;    // Since the last snapshot.
    bool may_lose_seat;
    InputFrame controls;
    uint32_t taps;
    double next_tap, next_hold;
    double pressed_at[INPUT_BUTTONS_MAX]; // Zero unless a press has yet to reach the match.
} Person;

struct World {
    SimulationOptions options;
    SimulationReport report;
    Random random;
    double now;
    bool is_calm;
    Error failure; // Empty until a promise is broken.
    Log log;
    Game *game;
    Network *network;
    NetworkConditions weather;
    Server servers[SERVERS];
    Move move;
    Person people[SIMULATION_PEOPLE_MAX];
    ARRAY(Wire *) wires; // By the server's peer.
    Unpacker unpacker;
};

// simulation.c

PRINTF_LIKE(2, 3) void world_fail(World *world, const char *format, ...); // Keeps the first.
PRINTF_LIKE(2, 3) void world_trace(const World *world, const char *format, ...);
double world_between(World *world, double low, double high);
bool world_chance(World *world, double share);
uint32_t world_below(World *world, uint32_t bound);

// servers.c

Address server_address(uint32_t server, uint32_t worker);
void servers_open(World *world);
void servers_close(World *world);
void servers_step(World *world);
void servers_stall(World *world);
void servers_partition(World *world);
void servers_restart(World *world);
void servers_hand_over(World *world);

// people.c

void people_open(World *world);
void people_close(World *world);
void people_step(World *world);
void people_disturb(World *world);                   // One of them.
Person *people_find(World *world, const char *name); // Or NULL.

// presses.c

void presses_make(World *world, Person *person);
void presses_check(World *world, const Scene *scene); // After each tick.

// seats.c

void seats_check_scene(World *world, const Scene *scene);                  // After each tick.
void seats_check_wire(World *world, const Wire *wire, const Scene *scene); // For each snapshot.
void seats_check_client(World *world, Person *person);
bool seats_are_settled(World *world, Error *why); // Everyone plays, and nobody else has a seat.

// wiretap.c

void wiretap_attach(Site *site);
void wiretap_detach(Site *site);
void wiretap_free(World *world);
Wire *wiretap_find(const World *world, PeerId client_peer); // NULL once the server has let go.

// truth.c

void truth_record(World *world, Wire *wire, const Scene *scene, uint32_t tick);
const TrueNode *truth_find(const Truth *truth, uint32_t id); // Or NULL.
Truth *truth_newest(Wire *wire);
uint64_t truth_hash_event(const Event *event);
void truth_compare(World *world, Person *person, uint32_t whole_tick);
void truth_watch(World *world, Person *person); // Takes a frame, as a player's client does.
