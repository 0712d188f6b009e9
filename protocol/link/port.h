// What lies beneath ENet. On Linux this module takes over the three functions through which ENet
// sends, receives and tells the time. Datagrams then move in batches of one system call, can be
// impaired, and follow the clock of the link's owner. Elsewhere ENet keeps its own functions, and
// everything but impairment works the same.
#pragma once

#include <enet/enet.h>
#include <stdbool.h>

#include "protocol/link/impairment.h"

enum { PORT_BATCH_DATAGRAMS = 32 };

typedef struct Port Port;

// Borrows the socket. NULL when memory runs out.
Port *port_create(ENetSocket socket, const Impairment *impairment, void *owner);
void port_destroy(Port *port); // Sends at once whatever it holds back. Accepts NULL.

// ENet's callbacks carry no pointer, so every call into ENet that may touch the socket or the clock
// goes between these two. Leaving sends the batch.
void port_enter(Port *port, double now);
void port_leave(Port *port);
void *port_owner(void); // Of the port that this thread has entered.

// Once a batch has emptied the socket, it is not read again until this is called.
void port_expect_more(Port *port);

// A datagram of the present batch, this many after the next to be read; or NULL.
const Datagram *port_peek(const Port *port, unsigned ahead);

bool port_is_beneath_enet(const Port *port); // Known after ENet's first service.
double port_next_deadline(const Port *port); // Of held datagrams, or INFINITY.

static inline ENetAddress port_to_enet(Address address) {
    return (ENetAddress){ENET_HOST_TO_NET_32(address.host), address.port};
}

static inline Address port_from_enet(ENetAddress address) {
    return (Address){ENET_NET_TO_HOST_32(address.host), address.port};
}
