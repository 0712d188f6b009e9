#include "protocol/link/port.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

#ifdef __linux__

enum { IMPAIRED_BATCHES_MAX = 128 };

typedef struct {
    unsigned count;
    struct mmsghdr headers[PORT_BATCH_DATAGRAMS];
    struct iovec vectors[PORT_BATCH_DATAGRAMS];
    struct sockaddr_in addresses[PORT_BATCH_DATAGRAMS];
    Datagram datagrams[PORT_BATCH_DATAGRAMS];
} Batch;

#endif

struct Port {
    ENetSocket socket;
    void *owner;
    double now;
    bool impaired, emptied, beneath_enet;
    DelayLine inward, outward;
#ifdef __linux__
    unsigned taken; // From `in`.
    Batch in, out;
#endif
};

static _Thread_local Port *entered;

#ifdef __linux__

// These replace the library's functions of the same names, for the library itself too.
#define REPLACES_ENET __attribute__((used, visibility("default")))

static struct sockaddr_in to_system(Address address) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = {htonl(address.host)}};
}

static Address from_system(const struct sockaddr_in *address) {
    return (Address){ntohl(address->sin_addr.s_addr), ntohs(address->sin_port)};
}

static void prepare_batch(Batch *batch) {
    for (int i = 0; i < PORT_BATCH_DATAGRAMS; i++) {
        batch->vectors[i] = (struct iovec){batch->datagrams[i].bytes, DATAGRAM_BYTES_MAX};
        batch->headers[i].msg_hdr = (struct msghdr){.msg_name = &batch->addresses[i],
                                                    .msg_namelen = sizeof *batch->addresses,
                                                    .msg_iov = &batch->vectors[i],
                                                    .msg_iovlen = 1};
    }
}

static void prepare(Port *port) {
    prepare_batch(&port->in);
    prepare_batch(&port->out);
    // Never fragment. That also spares the kernel choosing an id for each datagram.
    const int discovery = IP_PMTUDISC_PROBE;
    setsockopt(port->socket, IPPROTO_IP, IP_MTU_DISCOVER, &discovery, sizeof discovery);
}

static void send_batch(Port *port) {
    Batch *out = &port->out;
    for (unsigned done = 0; done < out->count;) {
        const int sent = sendmmsg(port->socket, out->headers + done, out->count - done, 0);
        if (sent < 0 && errno == EAGAIN) {
            break;
        }
        // One unreachable peer must not cost the others their datagrams.
        done += sent > 0 ? (unsigned)sent : 1;
    }
    out->count = 0;
}

// Adds the datagram that has been written in the batch's next place.
static void commit_datagram(Port *port) {
    Batch *out = &port->out;
    out->addresses[out->count] = to_system(out->datagrams[out->count].address);
    out->vectors[out->count].iov_len = out->datagrams[out->count].size;
    if (++out->count == PORT_BATCH_DATAGRAMS) {
        send_batch(port);
    }
}

static void send_due(Port *port, double now) {
    while (impairment_release(&port->outward, now, &port->out.datagrams[port->out.count])) {
        commit_datagram(port);
    }
    send_batch(port);
}

static const Datagram *read_datagram(Port *port) {
    Batch *in = &port->in;
    if (port->taken == in->count) {
        const int count = port->emptied ? 0
                                        : recvmmsg(port->socket, in->headers, PORT_BATCH_DATAGRAMS,
                                                   MSG_DONTWAIT, NULL);
        port->emptied = count < PORT_BATCH_DATAGRAMS;
        port->taken = 0;
        in->count = count > 0 ? (unsigned)count : 0;
        if (in->count == 0) {
            return NULL;
        }
    }
    const struct mmsghdr *header = &in->headers[port->taken];
    Datagram *datagram = &in->datagrams[port->taken];
    datagram->address = from_system(&in->addresses[port->taken++]);
    datagram->size = (uint16_t)header->msg_len;
    // To ENet, an empty datagram would mean an empty socket. One byte is merely malformed.
    if (header->msg_len == 0 || header->msg_hdr.msg_flags & MSG_TRUNC) {
        datagram->size = 1;
    }
    return datagram;
}

const Datagram *port_peek(const Port *port, unsigned ahead) {
    return port->taken + ahead < port->in.count ? &port->in.datagrams[port->taken + ahead] : NULL;
}

static const Datagram *read_impaired(Port *port, Datagram *space) {
    const Datagram *arrived;
    for (int i = 0;
         i < IMPAIRED_BATCHES_MAX * PORT_BATCH_DATAGRAMS && (arrived = read_datagram(port)); i++) {
        impairment_hold(&port->inward, arrived, port->now);
    }
    return impairment_release(&port->inward, port->now, space) ? space : NULL;
}

// For an ENet host that is not a link's.
static int transfer_plainly(bool sending, ENetSocket socket, ENetAddress *address,
                            const ENetBuffer *buffers, size_t count) {
    struct sockaddr_in name = to_system(port_from_enet(*address));
    struct msghdr header = {.msg_name = &name,
                            .msg_namelen = sizeof name,
                            .msg_iov = (struct iovec *)buffers,
                            .msg_iovlen = count};
    const ssize_t size = sending ? sendmsg(socket, &header, 0) : recvmsg(socket, &header, 0);
    *address = port_to_enet(from_system(&name));
    return size < 0 && errno == EAGAIN ? 0 : (int)size;
}

REPLACES_ENET int enet_socket_receive(ENetSocket socket, ENetAddress *address, ENetBuffer *buffers,
                                      size_t count) {
    Port *port = entered;
    if (!port) {
        return transfer_plainly(false, socket, address, buffers, count);
    }
    port->beneath_enet = true;
    Datagram space;
    const Datagram *datagram = port->impaired ? read_impaired(port, &space) : read_datagram(port);
    if (!datagram) {
        return 0;
    }
    REQUIRE(datagram->size <= buffers->dataLength);
    memcpy(buffers->data, datagram->bytes, datagram->size);
    *address = port_to_enet(datagram->address);
    return datagram->size;
}

REPLACES_ENET int enet_socket_send(ENetSocket socket, const ENetAddress *address,
                                   const ENetBuffer *buffers, size_t count) {
    Port *port = entered;
    if (!port) {
        return transfer_plainly(true, socket, &(ENetAddress){address->host, address->port}, buffers,
                                count);
    }
    Datagram *datagram = &port->out.datagrams[port->out.count];
    size_t size = 0;
    for (size_t i = 0; i < count; size += buffers[i++].dataLength) {
        if (buffers[i].dataLength > DATAGRAM_BYTES_MAX - size) {
            return 0;
        }
        memcpy(datagram->bytes + size, buffers[i].data, buffers[i].dataLength);
    }
    datagram->address = port_from_enet(*address);
    datagram->size = (uint16_t)size;
    if (port->impaired) {
        impairment_hold(&port->outward, datagram, port->now);
    } else {
        commit_datagram(port);
    }
    return (int)size;
}

// ENet's own reads the calendar clock, so setting the date would time every peer out.
REPLACES_ENET enet_uint32 enet_time_get(void) {
    if (entered) {
        // To ENet, a time of zero means "never".
        return (enet_uint32)(int64_t)(entered->now * 1000) + 1;
    }
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (enet_uint32)(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

#else

static void prepare(Port *port) {
    (void)port;
}

static void send_due(Port *port, double now) {
    (void)port, (void)now;
}

const Datagram *port_peek(const Port *port, unsigned ahead) {
    (void)port, (void)ahead;
    return NULL;
}

#endif

Port *port_create(ENetSocket socket, const Impairment *impairment, void *owner) {
    Port *port = calloc(1, sizeof *port);
    if (!port) {
        return NULL;
    }
    port->socket = socket;
    port->owner = owner;
    port->impaired = impairment_is_set(impairment);
    port->inward = (DelayLine){.impairment = *impairment, .random = {impairment->seed}};
    port->outward = (DelayLine){.impairment = *impairment, .random = {~impairment->seed}};
    prepare(port);
    return port;
}

void port_destroy(Port *port) {
    if (port) {
        send_due(port, INFINITY);
        impairment_free(&port->inward);
        impairment_free(&port->outward);
        free(port);
    }
}

void port_enter(Port *port, double now) {
    REQUIRE(!entered);
    entered = port;
    port->now = now;
}

void port_leave(Port *port) {
    send_due(port, port->now);
    entered = NULL;
}

void *port_owner(void) {
    return entered->owner;
}

void port_expect_more(Port *port) {
    port->emptied = false;
}

bool port_is_beneath_enet(const Port *port) {
    return port->beneath_enet;
}

double port_next_deadline(const Port *port) {
    return fmin(impairment_next_release(&port->inward), impairment_next_release(&port->outward));
}
