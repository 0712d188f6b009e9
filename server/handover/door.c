#include "server/handover/door.h"

#include <uv.h>

#include "server/handover/parley.h"
#include "server/service/backstage.h"
#include "server/service/control.h"
#include "shared/base/id_map.h"

typedef enum { CALLER_NEW, CALLER_HEARD, CALLER_WELCOME } Standing;

typedef struct Caller {
    struct Caller *next;
    TransportEvent event;
    PeerInfo info;
    bool is_stranger;
    uint8_t bytes[];
} Caller;

struct Door {
    Transport transport;
    Errands *errands;
    Transport *inner; // The worker's. This and the next are for its thread alone.
    IdMap standings;  // By peer, of those who are connected.
    void (*ring)(void *);
    void *context;
    Caller *latest;
    uv_mutex_t lock; // Over what follows.
    Caller *first, **end;
    uint32_t count, stranger_count;
};

typedef struct {
    Door *door;
    TransportEvent event;
} Reply;

static bool enqueue(Door *door, const TransportEvent *event, bool is_stranger) {
    const size_t size = event->kind == TRANSPORT_MESSAGE ? event->size : 0;
    uv_mutex_lock(&door->lock);
    const bool has_room = door->count < DOOR_EVENTS_MAX &&
                          (!is_stranger || door->stranger_count < DOOR_STRANGERS_MAX);
    Caller *caller = has_room ? malloc(sizeof *caller + size) : NULL;
    if (caller) {
        *caller = (Caller){.event = *event,
                           .info = transport_peer_info(door->inner, event->peer),
                           .is_stranger = is_stranger};
        caller->event.bytes = size ? memcpy(caller->bytes, event->bytes, size) : NULL;
        *door->end = caller;
        door->end = &caller->next;
        door->count++;
        door->stranger_count += is_stranger;
    }
    uv_mutex_unlock(&door->lock);
    door->ring(door->context);
    return caller != NULL;
}

static void show_out(Door *door, PeerId peer, DisconnectReason reason) {
    id_map_remove(&door->standings, peer);
    transport_disconnect(door->inner, peer, reason);
}

static Standing standing_of(const Door *door, PeerId peer) {
    uint32_t standing;
    return id_map_get(&door->standings, peer, &standing) ? (Standing)standing : CALLER_NEW;
}

static void let_in(void *context, const TransportEvent *event, double now) {
    (void)now;
    Door *door = context;
    const Standing standing = standing_of(door, event->peer);
    if (event->kind != TRANSPORT_MESSAGE) {
        id_map_remove(&door->standings, event->peer);
        enqueue(door, event, standing != CALLER_WELCOME); // If lost, its silence is noticed later.
        return;
    }
    if (standing == CALLER_HEARD) {
        return;
    }
    const bool is_new = standing == CALLER_NEW;
    if ((is_new && !id_map_put(&door->standings, event->peer, CALLER_HEARD)) ||
        !enqueue(door, event, is_new)) {
        show_out(door, event->peer, DISCONNECT_TOO_SLOW);
    }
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
        door->stranger_count -= door->latest->is_stranger;
    }
    uv_mutex_unlock(&door->lock);
    return door->latest != NULL;
}

static Status run_reply(Lobby *lobby, double now, void *context, Error *error) {
    (void)lobby, (void)now, (void)error;
    const Reply *reply = context;
    const TransportEvent *event = &reply->event;
    Door *door = reply->door;
    if (event->kind != TRANSPORT_MESSAGE) {
        show_out(door, event->peer, event->reason);
        return STATUS_OK;
    }
    Parley message;
    if (standing_of(door, event->peer) == CALLER_HEARD && parley_read(event, &message) &&
        message.kind == PARLEY_WELCOME &&
        !id_map_put(&door->standings, event->peer, CALLER_WELCOME)) {
        show_out(door, event->peer, DISCONNECT_TOO_SLOW);
    }
    transport_send(door->inner, event->peer, event->channel, event->bytes, event->size);
    return STATUS_OK;
}

// One that a busy worker refuses is lost, which the source survives as it does a cut link.
static bool reply(Transport *transport, TransportEvent event) {
    Door *door = (Door *)transport;
    Error error;
    return errands_call(door->errands, run_reply, &(Reply){door, event}, CONTROL_WAIT_MS, &error) ==
           STATUS_OK;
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
    door->errands = backstage_errands(service, 0);
    door->inner = backstage_transport(service, 0);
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
    id_map_free(&door->standings);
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
