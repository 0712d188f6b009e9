#include "protocol/discovery/scanner.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>
#include <uv.h>

#include "protocol/discovery/interfaces.h"

enum {
    ROUNDS_KEPT = 8,  // A reply to an older one is ignored.
    EAGER_ROUNDS = 3, // The first ones follow each other quickly, in case some are lost.
    DATAGRAMS_PER_UPDATE_MAX = 512,
    MOVE_SECONDS = 3, // A server that is silent this long at one address is listed at another.
};

typedef struct {
    uint64_t token; // Random, so that only those who were asked can answer.
    double sent;    // By the wall clock, which is the one that the system stamps arrivals with.
} Round;

typedef struct {
    FoundServer found;
    double heard;
} Listing;

struct Scanner {
    ScannerOptions options;
    int socket;
    double now, next_round;
    uint32_t round_count, asked_count, count; // The first two count on past their rings.
    Round rounds[ROUNDS_KEPT];
    Address asked[SCANNER_ASKED_MAX];
    Listing listings[SCANNER_SERVERS_MAX];
};

typedef struct {
    uint8_t bytes[DATAGRAM_BYTES_MAX];
    size_t size;
    Address from;
    double arrived;
} Datagram;

ScannerOptions scanner_default_options(void) {
    return (ScannerOptions){.broadcasts = true, .port = DEFAULT_PORT};
}

Status scanner_create(const ScannerOptions *options, Scanner **out, Error *error) {
    *out = NULL;
    Scanner *scanner = calloc(1, sizeof *scanner);
    const int handle = scanner ? socket(AF_INET, SOCK_DGRAM, 0) : -1;
    if (handle < 0) {
        error_format(error, "cannot look for servers: %s", strerror(errno));
        free(scanner);
        return STATUS_SYSTEM;
    }
    fcntl(handle, F_SETFD, FD_CLOEXEC);
    const int on = 1;
    setsockopt(handle, SOL_SOCKET, SO_TIMESTAMP, &on, sizeof on);
    if (options->broadcasts) {
        setsockopt(handle, SOL_SOCKET, SO_BROADCAST, &on, sizeof on);
    }
    scanner->options = *options;
    scanner->socket = handle;
    scanner->next_round = -INFINITY;
    *out = scanner;
    return STATUS_OK;
}

void scanner_destroy(Scanner *scanner) {
    if (scanner) {
        close(scanner->socket);
        free(scanner);
    }
}

void scanner_ask(Scanner *scanner, Address address) {
    for (uint32_t i = 0; i < scanner->asked_count && i < SCANNER_ASKED_MAX; i++) {
        if (address_equal(scanner->asked[i], address)) {
            return;
        }
    }
    scanner->asked[scanner->asked_count++ % SCANNER_ASKED_MAX] = address;
    scanner->next_round = -INFINITY;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static double wall_seconds(void) {
    struct timeval time;
    gettimeofday(&time, NULL);
    return seconds_of(time);
}

// A network that cannot be reached is one with no servers, so a failure is not reported.
static void send_query(const Scanner *scanner, const uint8_t *query, Address to) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(to.port), .sin_addr = {htonl(to.host)}};
    sendto(scanner->socket, query, DISCOVERY_QUERY_BYTES, MSG_DONTWAIT,
           (const struct sockaddr *)&address, sizeof address);
}

static void send_round(Scanner *scanner) {
    // Interfaces come and go. 255.255.255.255 would leave by one of them alone.
    NetworkInterfaces interfaces = {0};
    if (scanner->options.broadcasts) {
        interfaces_list(&interfaces);
    }
    Round *round = &scanner->rounds[scanner->round_count++ % ROUNDS_KEPT];
    if (uv_random(NULL, NULL, &round->token, sizeof round->token, 0, NULL) != 0) {
        round->token = uv_hrtime();
    }
    uint8_t query[DISCOVERY_QUERY_BYTES];
    discovery_encode_query(round->token, query);
    round->sent = wall_seconds();
    for (uint32_t i = 0; i < scanner->asked_count && i < SCANNER_ASKED_MAX; i++) {
        send_query(scanner, query, scanner->asked[i]);
    }
    const uint16_t port = scanner->options.port;
    if (scanner->options.broadcasts) {
        send_query(scanner, query, (Address){ADDRESS_LOOPBACK, port});
    }
    for (uint32_t i = 0; i < interfaces.count; i++) {
        if (interfaces.items[i].broadcast) {
            send_query(scanner, query, (Address){interfaces.items[i].broadcast, port});
        }
    }
    scanner->next_round = scanner->now + (scanner->round_count <= EAGER_ROUNDS ? 0.25 : 1);
}

// libuv's sockets do not tell when a datagram arrived, and without that a ping includes a frame.
static bool receive(const Scanner *scanner, Datagram *out) {
    struct sockaddr_in from = {0};
    union {
        struct cmsghdr aligned;
        char bytes[CMSG_SPACE(sizeof(struct timeval))];
    } control;
    struct msghdr message = {
        .msg_name = &from,
        .msg_namelen = sizeof from,
        .msg_iov = &(struct iovec){out->bytes, sizeof out->bytes},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };
    const ssize_t size = recvmsg(scanner->socket, &message, MSG_DONTWAIT);
    if (size < 0) {
        return false;
    }
    out->size = (size_t)size;
    out->from = (Address){ntohl(from.sin_addr.s_addr), ntohs(from.sin_port)};
    out->arrived = wall_seconds();
    const struct cmsghdr *stamp = CMSG_FIRSTHDR(&message);
    if (stamp && stamp->cmsg_level == SOL_SOCKET && stamp->cmsg_type == SCM_TIMESTAMP) {
        struct timeval time;
        memcpy(&time, CMSG_DATA(stamp), sizeof time);
        out->arrived = seconds_of(time);
    }
    return true;
}

// One address holds one server, so a server that restarts with a new key replaces itself.
static Listing *find_listing(Scanner *scanner, const FoundServer *found) {
    Listing *elsewhere = NULL;
    for (Listing *each = scanner->listings; each < scanner->listings + scanner->count; each++) {
        if (address_equal(each->found.address, found->address)) {
            return each;
        }
        if (public_key_equal(&each->found.advert.key, &found->advert.key) &&
            each->found.advert.port == found->advert.port) {
            elsewhere = each;
        }
    }
    return elsewhere;
}

static void note(Scanner *scanner, const FoundServer *found) {
    Listing *listing = find_listing(scanner, found);
    if (!listing && scanner->count < SCANNER_SERVERS_MAX) {
        listing = &scanner->listings[scanner->count++];
    } else if (!listing || (!address_equal(listing->found.address, found->address) &&
                            scanner->now - listing->heard < MOVE_SECONDS)) {
        return;
    }
    *listing = (Listing){*found, scanner->now};
}

static void take_reply(Scanner *scanner, const Datagram *datagram) {
    FoundServer found = {.address = datagram->from};
    uint64_t token;
    if (!discovery_decode_reply(datagram->bytes, datagram->size, &token, &found.advert)) {
        return;
    }
    for (uint32_t i = 0; i < scanner->round_count && i < ROUNDS_KEPT; i++) {
        if (scanner->rounds[i].token == token) {
            found.ping_seconds = fmax(datagram->arrived - scanner->rounds[i].sent, 0);
            note(scanner, &found);
        }
    }
}

static void drop_silent(Scanner *scanner) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scanner->count; i++) {
        if (scanner->now - scanner->listings[i].heard <= SCANNER_SILENCE_SECONDS) {
            scanner->listings[kept++] = scanner->listings[i];
        }
    }
    scanner->count = kept;
}

void scanner_update(Scanner *scanner, double now) {
    scanner->now = now;
    Datagram datagram;
    for (int i = 0; i < DATAGRAMS_PER_UPDATE_MAX && receive(scanner, &datagram); i++) {
        take_reply(scanner, &datagram);
    }
    drop_silent(scanner);
    if (now >= scanner->next_round) {
        send_round(scanner);
    }
}

void scanner_run(Scanner *scanner, double seconds) {
    const double start = scanner->now;
    const uint64_t started = uv_hrtime();
    double elapsed = 0;
    scanner_update(scanner, start);
    while (elapsed < seconds) {
        poll(&(struct pollfd){.fd = scanner->socket, .events = POLLIN}, 1, 20);
        elapsed = (double)(uv_hrtime() - started) * 1e-9;
        scanner_update(scanner, start + elapsed);
    }
}

uint32_t scanner_count(const Scanner *scanner) {
    return scanner->count;
}

const FoundServer *scanner_server(const Scanner *scanner, uint32_t index) {
    REQUIRE(index < scanner->count);
    return &scanner->listings[index].found;
}
