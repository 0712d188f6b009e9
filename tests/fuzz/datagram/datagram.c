// A listening link and two clients, with their sockets replaced by queues. The input drives them,
// and drops, damages, repeats and forges the datagrams of one client, either way, at any point of
// its handshake or after. Nothing false may be delivered, and the other client must not notice.
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "protocol/discovery/discovery.h"
#include "protocol/link/link.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/steady_random.h"
#include "tests/fuzz/tape.h"

enum { SERVER, SUSPECT, BYSTANDER, STRANGER, LINKS = STRANGER };
enum { FIRST_PORT = 7000, STEPS_MAX = 200, QUEUE_MAX = 64, HISTORY = 16, NOTES_MAX = 2048 };

typedef struct {
    Link *link;
    PeerId peer;    // Its latest; the server's is to the suspect.
    bool is_open;   // That one.
    uint32_t count; // In `queue`, of which each address is the sender's.
    Datagram queue[QUEUE_MAX];
    uint32_t heard; // From the other of server and suspect. It counts on past the ring.
    Datagram history[HISTORY];
    uint16_t latest[CHANNEL_COUNT]; // Notes sent to `peer`.
} End;

// A message that was sent. It holds its own number, again and again.
typedef struct {
    int to;
    Channel channel;
    uint16_t size;
    uint16_t previous; // Has to arrive first, unless it is zero.
    bool has_arrived;
} Note;

typedef struct {
    End ends[LINKS];
    double now;
    PeerId bystander_at_server;
    uint16_t note_count;
    Note notes[NOTES_MAX];
    size_t stranger_credit; // Bytes that it has sent, less the raw replies that it got.
} Scene;

static Scene *scene; // The socket's functions carry no pointer.

static Address address_of(int end) {
    return (Address){ADDRESS_LOOPBACK, (uint16_t)(FIRST_PORT + end)};
}

static int end_with(int socket) {
    int end = 0;
    while (!scene->ends[end].link || link_socket(scene->ends[end].link) != socket) {
        REQUIRE(++end < LINKS);
    }
    return end;
}

static void post(int to, const Datagram *datagram) {
    End *end = &scene->ends[to];
    if (end->count < QUEUE_MAX) {
        end->queue[end->count++] = *datagram;
    }
}

int __wrap_sendmmsg(int socket, struct mmsghdr *headers, unsigned count, int flags) {
    (void)flags;
    const int from = end_with(socket);
    for (unsigned i = 0; i < count; i++) {
        const struct msghdr *header = &headers[i].msg_hdr;
        const int to = ntohs(((const struct sockaddr_in *)header->msg_name)->sin_port) - FIRST_PORT;
        Datagram datagram = {address_of(from), (uint16_t)header->msg_iov->iov_len, {0}};
        REQUIRE(to >= 0 && to <= STRANGER && datagram.size <= DATAGRAM_BYTES_MAX);
        memcpy(datagram.bytes, header->msg_iov->iov_base, datagram.size);
        if (to != STRANGER) {
            post(to, &datagram);
        } else if (datagram.bytes[0] == 0xFF && datagram.bytes[1] == 0xFF) {
            REQUIRE(datagram.size <= scene->stranger_credit);
            scene->stranger_credit -= datagram.size;
        }
        if (from + to == SERVER + SUSPECT) {
            scene->ends[to].history[scene->ends[to].heard++ % HISTORY] = datagram;
        }
    }
    return (int)count;
}

int __wrap_recvmmsg(int socket, struct mmsghdr *headers, unsigned room, int flags,
                    struct timespec *timeout) {
    (void)flags, (void)timeout;
    End *end = &scene->ends[end_with(socket)];
    const uint32_t count = end->count;
    REQUIRE(count <= room);
    for (uint32_t i = 0; i < count; i++) {
        const Datagram *datagram = &end->queue[i];
        *(struct sockaddr_in *)headers[i].msg_hdr.msg_name = (struct sockaddr_in){
            AF_INET, htons(datagram->address.port), {htonl(datagram->address.host)}, {0}};
        memcpy(headers[i].msg_hdr.msg_iov->iov_base, datagram->bytes, datagram->size);
        headers[i].msg_len = datagram->size;
    }
    end->count = 0;
    return (int)count;
}

static void write_note(uint16_t number, uint8_t *out) {
    for (size_t i = 0; i < scene->notes[number].size; i++) {
        out[i] = (uint8_t)(i % 2 ? number : number >> 8);
    }
}

// Gives the note's number, or zero if it was refused.
static uint16_t send_note(int from, Channel channel, uint16_t size) {
    End *end = &scene->ends[from];
    if (scene->note_count + 1 == NOTES_MAX) {
        return 0;
    }
    const uint16_t number = ++scene->note_count;
    scene->notes[number] = (Note){.to = from == SERVER ? SUSPECT : SERVER,
                                  .channel = channel,
                                  .size = size,
                                  .previous = end->latest[channel]};
    uint8_t bytes[MESSAGE_BYTES_MAX];
    write_note(number, bytes);
    if (!transport_send(link_transport(end->link), end->peer, channel, bytes, size)) {
        return 0;
    }
    end->latest[channel] = transport_is_reliable(channel) ? number : 0;
    return number;
}

static void check_note(int to, const TransportEvent *event) {
    REQUIRE(event->size >= 2);
    const uint16_t number = (uint16_t)(event->bytes[0] << 8 | event->bytes[1]);
    REQUIRE(number >= 1 && number <= scene->note_count);
    Note *note = &scene->notes[number];
    uint8_t bytes[MESSAGE_BYTES_MAX];
    write_note(number, bytes);
    REQUIRE(note->to == to && note->channel == event->channel && note->size == event->size);
    REQUIRE(memcmp(bytes, event->bytes, event->size) == 0 && !note->has_arrived);
    REQUIRE(note->previous == 0 || scene->notes[note->previous].has_arrived);
    note->has_arrived = true;
}

static void take_peer(End *end, PeerId peer) {
    end->peer = peer;
    end->is_open = false;
    memset(end->latest, 0, sizeof end->latest);
}

static void handle(int index, const TransportEvent *event) {
    End *end = &scene->ends[index];
    if (event->kind == TRANSPORT_MESSAGE) {
        check_note(index, event);
    } else if (event->kind == TRANSPORT_DISCONNECTED) {
        REQUIRE(index != BYSTANDER && event->reason < DISCONNECT_REASON_COUNT);
        REQUIRE(index != SERVER || event->peer != scene->bystander_at_server);
    } else if (index != SERVER) {
        const PublicKey key = link_key(scene->ends[SERVER].link);
        const PeerInfo info = transport_peer_info(link_transport(end->link), event->peer);
        REQUIRE(public_key_equal(&key, &info.key));
        end->is_open = true;
    } else if (!scene->bystander_at_server) {
        scene->bystander_at_server = event->peer;
    } else {
        take_peer(end, event->peer);
    }
}

static void drive(int index) {
    Transport *transport = link_transport(scene->ends[index].link);
    scene->now += 0.001;
    transport_receive(transport, scene->now);
    for (TransportEvent event; transport_next(transport, &event);) {
        handle(index, &event);
    }
    transport_flush(transport, scene->now);
}

static void exchange(int client, int rounds) {
    for (int i = 0; i < rounds; i++) {
        drive(client);
        drive(SERVER);
    }
}

static void dial(int client) {
    End *end = &scene->ends[client];
    take_peer(end, transport_connect(link_transport(end->link), address_of(SERVER), NULL));
}

static size_t answer_query(void *context, const uint8_t *query, size_t size, uint8_t *reply) {
    (void)context;
    return discovery_answer(&(Advert){.name = "Den"}, query, size, reply);
}

// Adds the tape's next bytes to the first `kept` of a datagram.
static void append(Datagram *datagram, size_t kept, Tape *tape) {
    const Tape span = tape_span(tape, tape_word(tape) % (DATAGRAM_BYTES_MAX - kept + 1));
    memcpy(datagram->bytes + kept, span.bytes, span.size);
    datagram->size = (uint16_t)(kept + span.size);
}

static Datagram recall(int to, Tape *tape) {
    const End *end = &scene->ends[to];
    Datagram datagram = end->history[(end->heard - 1 - tape_byte(tape)) % HISTORY];
    datagram.address = address_of(to == SERVER ? SUSPECT : SERVER);
    return datagram;
}

static void tamper(int to, uint8_t how, Tape *tape) {
    End *end = &scene->ends[to];
    Datagram *victim = &end->queue[tape_byte(tape) % (end->count ? end->count : 1)];
    if (victim->address.port == address_of(BYSTANDER).port || victim->size == 0) {
        return;
    }
    const size_t place = tape_word(tape) % victim->size;
    if (how == 'x') {
        victim->bytes[place] ^= tape_byte(tape);
    } else {
        victim->size = (uint16_t)place; // Zero loses it.
    }
}

// A step is a letter, a byte that picks the server or the suspect, and what the letter needs.
static void take_step(Tape *tape) {
    const uint8_t letter = tape_byte(tape), choice = tape_byte(tape);
    const int index = choice % 2 ? SUSPECT : SERVER;
    Datagram datagram;
    switch (letter) {
    case 'c':
        dial(SUSPECT);
        break;
    case 'b':
        transport_disconnect(link_transport(scene->ends[index].link), scene->ends[index].peer,
                             (DisconnectReason)(choice / 2 % DISCONNECT_NO_ANSWER));
        break;
    case 'm':
        send_note(index, (Channel)(choice / 2 % CHANNEL_COUNT),
                  2 + tape_word(tape) % (MESSAGE_BYTES_MAX - 1));
        break;
    case 'x':
    case 'k':
        tamper(index, letter, tape);
        break;
    case 'r': // Repeats an earlier datagram.
        datagram = recall(index, tape);
        post(index, &datagram);
        break;
    case 'f': // Forges one, with the start of an earlier one.
        datagram = recall(index, tape);
        append(&datagram, choice / 2, tape);
        post(index, &datagram);
        break;
    case 's':
        datagram.address = address_of(STRANGER);
        append(&datagram, 0, tape);
        scene->stranger_credit += datagram.size;
        post(index, &datagram);
        break;
    case 't':
        scene->now += choice / 100.0;
        drive(SERVER); // So that the bystander finds room in its queue.
        exchange(BYSTANDER, 2);
        break;
    case 'e':
        exchange(SUSPECT, choice % 8);
        break;
    default:
        drive(index);
    }
}

static void open_scene(void) {
    steady_random_restart();
    scene = calloc(1, sizeof *scene);
    REQUIRE(scene);
    for (int i = 0; i < LINKS; i++) {
        LinkOptions options = link_default_options();
        options.address.host = ADDRESS_LOOPBACK;
        options.listens = i == SERVER;
        options.max_peers = 3;
        options.answer_query = i == SERVER ? answer_query : NULL;
        Error error;
        REQUIRE(link_create(&options, &scene->ends[i].link, &error) == STATUS_OK);
    }
    dial(BYSTANDER);
    exchange(BYSTANDER, 7);
    REQUIRE(scene->ends[BYSTANDER].is_open && scene->bystander_at_server);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    open_scene();
    Tape tape = {data, size};
    for (int i = 0; i < STEPS_MAX && tape.size > 0; i++) {
        take_step(&tape);
    }
    exchange(SUSPECT, 2);
    const uint16_t last = send_note(BYSTANDER, CHANNEL_CONTROL, 2);
    exchange(BYSTANDER, 1);
    REQUIRE(last && scene->notes[last].has_arrived);
    for (int i = 0; i < LINKS; i++) {
        link_destroy(scene->ends[i].link);
        scene->ends[i].link = NULL;
    }
    free(scene);
    return 0;
}
