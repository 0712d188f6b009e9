// Both ends of a move between servers. The input passes their messages on, loses them, changes them
// or makes them up, and decides how each write to the disk ends. Whatever an end hears, it must
// treat its own match in order: held once, and then thawed, discarded or released once.
#include <stdlib.h>

#include "server/handover/parley.h"
#include "server/handover/receiver.h"
#include "server/handover/sender.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/steady_random.h"
#include "tests/fuzz/tape.h"

enum { SOURCE, TARGET, STEPS_MAX = 200, MATCHES = 8, WAITING_MAX = 8, PEER = 1 };

typedef enum { ABSENT, FROZEN, RUNNING } Presence;

typedef struct {
    size_t size;
    uint8_t bytes[MESSAGE_BYTES_MAX];
} Letter;

typedef struct {
    Estate estate;
    Transport transport;
    void *context; // Of the sender's connection.
    bool is_dialing, is_connected;
    Presence matches[MATCHES + 1];
    uint32_t last_id, write_count, letter_count;
    MoveId writes[STEPS_MAX * MATCHES];
    Letter letters[WAITING_MAX], last; // That it has sent.
} End;

typedef struct {
    End ends[2];
    Sender *sender;
    Receiver *receiver;
    double now;
} Scene;

static End *end_of(Transport *transport) {
    return (End *)((char *)transport - offsetof(End, transport));
}

static PeerId dial(Transport *transport, Address address, const KeyPair *keys, void *context) {
    (void)address, (void)keys;
    end_of(transport)->context = context;
    end_of(transport)->is_dialing = true;
    return PEER;
}

static bool post(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                 size_t size) {
    (void)peer, (void)channel;
    End *end = end_of(transport);
    end->last.size = size;
    memcpy(end->last.bytes, bytes, size);
    if (end->letter_count < WAITING_MAX) {
        end->letters[end->letter_count++] = end->last;
    }
    return true;
}

static void hang_up(Transport *transport, PeerId peer, DisconnectReason reason) {
    (void)peer, (void)reason;
    end_of(transport)->is_dialing = end_of(transport)->is_connected = false;
}

static PeerInfo peer_info(const Transport *transport, PeerId peer) {
    (void)transport, (void)peer;
    return (PeerInfo){0};
}

static void change(Estate *estate, uint32_t id, Presence from, Presence to) {
    REQUIRE(id >= 1 && id <= MATCHES && ((End *)estate)->matches[id] == from);
    ((End *)estate)->matches[id] = to;
}

static Status describe(Estate *estate, uint32_t id, Cargo *out, Error *error) {
    *out = (Cargo){"duel", 1};
    return ((End *)estate)->matches[id] ? STATUS_OK : error_set(error, STATUS_NOT_FOUND, "gone");
}

static Status has_room(Estate *estate, const Cargo *cargo, Error *error) {
    (void)estate;
    return strcmp(cargo->game, "duel") == 0 ? STATUS_OK
                                            : error_set(error, STATUS_FULL, "no %s", cargo->game);
}

static Status freeze(Estate *estate, uint32_t id, Writer *luggage, Error *error) {
    (void)error;
    change(estate, id, RUNNING, FROZEN);
    uint8_t noise[2 * PARLEY_DATA_BYTES_MAX] = {0};
    randombytes_buf(noise, id % 2 ? 8 : sizeof noise); // One piece, or several.
    writer_raw(luggage, noise, sizeof noise);
    return STATUS_OK;
}

static Status hold(Estate *estate, const void *luggage, size_t size, uint32_t *id, Error *error) {
    REQUIRE(luggage && size > 0);
    End *end = (End *)estate;
    if (*id == 0 && end->last_id == MATCHES) {
        return error_set(error, STATUS_FULL, "full");
    }
    *id = *id ? *id : ++end->last_id;
    change(estate, *id, ABSENT, FROZEN);
    return STATUS_OK;
}

static void thaw(Estate *estate, uint32_t id) {
    change(estate, id, FROZEN, RUNNING);
}

static void discard(Estate *estate, uint32_t id) {
    change(estate, id, FROZEN, ABSENT);
}

static void release(Estate *estate, uint32_t id, Address target, const PublicKey *key) {
    (void)target, (void)key;
    discard(estate, id);
}

static uint32_t worker_of(Estate *estate, uint32_t id) {
    (void)estate, (void)id;
    return 0;
}

static void write_deed(Estate *estate, const Deed *deed, CheckpointChange checkpoints) {
    (void)checkpoints;
    End *end = (End *)estate;
    REQUIRE(end->write_count < COUNT_OF(end->writes));
    end->writes[end->write_count++] = deed->id;
}

static void erase(Estate *estate, const MoveId *id) {
    (void)estate, (void)id;
}

static void note_outcome(void *context, const Outcome *outcome) {
    const End *source = context;
    REQUIRE(source->matches[outcome->match_id] == (outcome->status ? RUNNING : ABSENT));
}

static void hear(Scene *scene, int to, TransportEvent event) {
    End *end = &scene->ends[to];
    event.peer = PEER;
    event.channel = CHANNEL_DOWNLOAD;
    event.context = end->context;
    if (to == TARGET) {
        receiver_handle(scene->receiver, &event, scene->now);
    } else if (end->is_connected) {
        sender_handle(scene->sender, &event, scene->now);
    }
}

static void hear_bytes(Scene *scene, int to, const uint8_t *bytes, size_t size) {
    if (size > 0) {
        hear(scene, to, (TransportEvent){TRANSPORT_MESSAGE, .bytes = bytes, .size = size});
    }
}

static void finish_writes(Scene *scene, int index, bool stored) {
    End *end = &scene->ends[index];
    while (end->write_count > 0) {
        const MoveId id = end->writes[--end->write_count];
        if (index == SOURCE) {
            sender_written(scene->sender, &id, stored, scene->now);
        } else {
            receiver_written(scene->receiver, &id, stored);
        }
    }
}

// One end does all that it has to, undisturbed.
static void drive(Scene *scene, int index) {
    End *end = &scene->ends[index], *other = &scene->ends[!index];
    if (end->is_dialing) {
        end->is_dialing = false;
        end->is_connected = true;
        hear(scene, TARGET, (TransportEvent){.kind = TRANSPORT_DISCONNECTED});
        hear(scene, SOURCE, (TransportEvent){.kind = TRANSPORT_CONNECTED});
    }
    finish_writes(scene, index, true);
    for (uint32_t i = 0; i < other->letter_count; i++) {
        hear_bytes(scene, index, other->letters[i].bytes, other->letters[i].size);
    }
    other->letter_count = 0;
    if (index == SOURCE) {
        sender_advance(scene->sender, scene->now);
    } else {
        receiver_advance(scene->receiver, scene->now);
    }
}

// A step is a letter, a byte that picks an end, and what the letter needs.
static void take_step(Scene *scene, Tape *tape) {
    const uint8_t letter = tape_byte(tape), choice = tape_byte(tape);
    const int index = choice % 2;
    End *other = &scene->ends[!index];
    const uint32_t match = 1 + choice % MATCHES;
    Letter forged = other->last;
    Error error;
    if (letter == 'b' && scene->ends[SOURCE].matches[match] == RUNNING) {
        const Status status = sender_begin(scene->sender, match, (Address){1, 1}, &error);
        REQUIRE(status == STATUS_OK || status == STATUS_INVALID);
    } else if (letter == 'f') { // Keeps the other end's last id, which nobody could guess.
        const size_t kept = 4 + MOVE_ID_BYTES;
        forged.bytes[1] = choice / 2;
        const Tape rest = tape_span(tape, tape_byte(tape));
        memcpy(forged.bytes + kept, rest.bytes, rest.size);
        hear_bytes(scene, index, forged.bytes, kept + rest.size);
    } else if (letter == 'r') {
        const Tape raw = tape_span(tape, tape_byte(tape));
        hear_bytes(scene, index, raw.bytes, raw.size);
    } else if (letter == 'x') {
        other->letters[choice / 2 % WAITING_MAX].bytes[tape_byte(tape)] ^= choice | 1;
    } else if (letter == 'l') {
        other->letter_count = 0;
    } else if (letter == 'w') {
        finish_writes(scene, index, false);
    } else if (letter == 'h') {
        hear(scene, index, (TransportEvent){.kind = TRANSPORT_DISCONNECTED});
    } else if (letter == 't') {
        scene->now += choice / 4.0;
    } else {
        drive(scene, index);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct EstateMethods ESTATE = {describe, has_room, freeze,    hold,       thaw,
                                                discard,  release,  worker_of, write_deed, erase};
    static const struct TransportMethods TRANSPORT = {
        .connect = dial, .send = post, .disconnect = hang_up, .peer_info = peer_info};
    steady_random_restart();
    const FleetSecret secret = {{1}};
    Tape tape = {data, size};
    Scene scene = {.now = 100};
    End *source = &scene.ends[SOURCE], *target = &scene.ends[TARGET];
    source->estate = target->estate = (Estate){.methods = &ESTATE, .secret = &secret};
    source->transport.methods = target->transport.methods = &TRANSPORT;
    target->estate.instance = 1;
    target->estate.is_durable = tape_byte(&tape) % 2;
    for (int id = 1; id <= MATCHES; id++) {
        source->matches[id] = RUNNING;
    }
    scene.sender = sender_create(&source->estate, &source->transport, note_outcome, source);
    scene.receiver = receiver_create(&target->estate, &target->transport);
    for (int i = 0; i < STEPS_MAX && tape.size > 0; i++) {
        take_step(&scene, &tape);
    }
    sender_destroy(scene.sender);
    receiver_destroy(scene.receiver);
    return 0;
}
