#include "server/handover/door.h"

#include <uv.h>

#include "server/host/control.h"
#include "server/host/service_parts.h"

typedef struct Caller {
    struct Caller *next;
    TransportEvent event;
    PeerInfo info;
    uint8_t bytes[];
} Caller;

struct Door {
    Transport transport;
    Errands *errands;
    Transport *inner; // The worker's, for its thread alone.
    void (*ring)(void *);
    void *context;
    Caller *latest;
    uv_mutex_t lock; // Over what follows.
    Caller *first, **end;
    uint32_t count;
};

typedef struct {
    Transport *inner;
    TransportEvent event;
} Reply;

static void let_in(void *context, const TransportEvent *event, double now) {
    (void)now;
    Door *door = context;
    const size_t size = event->kind == TRANSPORT_MESSAGE ? event->size : 0;
    uv_mutex_lock(&door->lock);
    Caller *caller = door->count < DOOR_EVENTS_MAX ? malloc(sizeof *caller + size) : NULL;
    if (caller) {
        *caller = (Caller){.event = *event, .info = transport_peer_info(door->inner, event->peer)};
        caller->event.bytes = size ? memcpy(caller->bytes, event->bytes, size) : NULL;
        *door->end = caller;
        door->end = &caller->next;
        door->count++;
    } else {
        transport_disconnect(door->inner, event->peer, DISCONNECT_TOO_SLOW);
    }
    uv_mutex_unlock(&door->lock);
    door->ring(door->context);
}

static void turn_away(void *inner, const TransportEvent *event, double now) {
    (void)now;
    transport_disconnect(inner, event->peer, DISCONNECT_SHUTDOWN);
}

static bool next(Transport *transport, TransportEvent *out) {
    Door *door = (Door *)transport;
    free(door->latest);
    uv_mutex_lock(&door->lock);
    door->latest = door->first;
    if (door->latest) {
        *out = door->latest->event;
        door->first = door->latest->next;
        door->end = door->first ? door->end : &door->first;
        door->count--;
    }
    uv_mutex_unlock(&door->lock);
    return door->latest != NULL;
}

static Status run_reply(Lobby *lobby, double now, void *context, Error *error) {
    (void)lobby, (void)now, (void)error;
    const Reply *reply = context;
    const TransportEvent *event = &reply->event;
    if (event->kind == TRANSPORT_MESSAGE) {
        transport_send(reply->inner, event->peer, event->channel, event->bytes, event->size);
    } else {
        transport_disconnect(reply->inner, event->peer, event->reason);
    }
    return STATUS_OK;
}

// One that a busy worker refuses is lost, which the source survives as it does a cut link.
static bool reply(Transport *transport, TransportEvent event) {
    const Door *door = (Door *)transport;
    Error error;
    return errands_call(door->errands, run_reply, &(Reply){door->inner, event}, CONTROL_WAIT_MS,
                        &error) == STATUS_OK;
}

static bool send_to(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                    size_t size) {
    return reply(transport, (TransportEvent){.kind = TRANSPORT_MESSAGE,
                                             .peer = peer,
                                             .channel = channel,
                                             .bytes = bytes,
                                             .size = size});
}

static void disconnect(Transport *transport, PeerId peer, DisconnectReason reason) {
    reply(transport,
          (TransportEvent){.kind = TRANSPORT_DISCONNECTED, .peer = peer, .reason = reason});
}

static PeerInfo peer_info(const Transport *transport, PeerId peer) {
    const Caller *latest = ((const Door *)transport)->latest;
    return latest && latest->event.peer == peer ? latest->info : (PeerInfo){0};
}

static Status run_open(Lobby *lobby, double now, void *door, Error *error) {
    (void)now, (void)error;
    lobby_set_side_door(lobby, let_in, door);
    return STATUS_OK;
}

static Status run_close(Lobby *lobby, double now, void *door, Error *error) {
    (void)now, (void)error;
    lobby_set_side_door(lobby, turn_away, ((Door *)door)->inner);
    return STATUS_OK;
}

static Status run_nothing(Lobby *lobby, double now, void *context, Error *error) {
    (void)lobby, (void)now, (void)context, (void)error;
    return STATUS_OK;
}

static void insist(Door *door, Errand *errand) {
    Error error;
    while (errands_call(door->errands, errand, door, CONTROL_WAIT_MS, &error) != STATUS_OK) {
        uv_sleep(1);
    }
}

Door *door_open(Service *service, void (*ring)(void *), void *context) {
    static const struct TransportMethods methods = {
        .next = next, .send = send_to, .disconnect = disconnect, .peer_info = peer_info};
    Door *door = calloc(1, sizeof *door);
    if (!door || uv_mutex_init(&door->lock) != 0) {
        free(door);
        return NULL;
    }
    door->transport.methods = &methods;
    door->errands = worker_errands(service->workers[0]);
    door->inner = link_transport(service->links[0]);
    door->ring = ring;
    door->context = context;
    door->end = &door->first;
    insist(door, run_open);
    return door;
}

void door_close(Door *door) {
    if (!door) {
        return;
    }
    insist(door, run_close);
    for (TransportEvent event; next(&door->transport, &event);) {
    }
    uv_mutex_destroy(&door->lock);
    free(door);
}

Transport *door_transport(Door *door) {
    return &door->transport;
}

void door_knock(Door *door) {
    if (!errands_are_waiting(door->errands)) {
        errands_post(door->errands, run_nothing, NULL);
    }
}
