#include "server/handover/route.h"

#include <math.h>

enum { BURST_PIECES = 600, GREETING_SECONDS = 5, SILENCE_SECONDS = 3 };
static const double REST_SECONDS = 0.5;

void route_close(Route *route) {
    if (route->state != ROUTE_DOWN) {
        transport_disconnect(route->transport, route->peer, DISCONNECT_LEFT);
    }
    route->state = ROUTE_DOWN;
}

static RouteNews fail(Route *route, double now, Status status, const char *trouble) {
    route_close(route);
    route->deadline = now + REST_SECONDS;
    route->status = status;
    snprintf(route->trouble, sizeof route->trouble, "%s", trouble);
    return ROUTE_BROKE;
}

static FleetProof proof_of(const Route *route, FleetRole prover) {
    return fleet_proof(route->estate->secret, prover, &route->estate->keys.public_key, &route->key);
}

static void greet(Route *route) {
    route->state = ROUTE_GREETING;
    route->key = transport_peer_info(route->transport, route->peer).key;
    const FleetProof proof = proof_of(route, FLEET_SOURCE);
    parley_send(route->transport, route->peer,
                &(Parley){.kind = PARLEY_HELLO,
                          .first = PARLEY_VERSION,
                          .second = route->estate->instance,
                          .data = proof.bytes,
                          .size = sizeof proof.bytes});
}

static RouteNews hear_greeting(Route *route, const Parley *message, double now) {
    if (message->kind == PARLEY_REFUSED) {
        char reason[PARLEY_DATA_BYTES_MAX];
        snprintf(reason, sizeof reason, "%.*s", (int)message->size, (const char *)message->data);
        return fail(route, now, STATUS_FULL, reason);
    }
    const FleetProof proof = proof_of(route, FLEET_TARGET);
    if (message->kind != PARLEY_WELCOME || !fleet_proof_is(&proof, message->data, message->size)) {
        return fail(route, now, STATUS_FULL, "it does not know the fleet secret");
    }
    route->state = ROUTE_OPEN;
    route->answer_due = INFINITY;
    route->is_durable = message->first != 0;
    return ROUTE_NO_NEWS;
}

static const char *explain(const Route *route, DisconnectReason reason) {
    if (reason == DISCONNECT_OTHER_VERSION) {
        return "it speaks another version of the protocol";
    }
    return route->state == ROUTE_CONNECTING ? "it does not answer; check its address and UDP port"
           : route->state == ROUTE_GREETING ? "it hung up; name the port of its first worker"
                                            : "the connection was lost";
}

RouteNews route_handle(Route *route, const TransportEvent *event, double now, Parley *message) {
    if (event->kind == TRANSPORT_CONNECTED) {
        greet(route);
        return ROUTE_NO_NEWS;
    }
    if (event->kind == TRANSPORT_DISCONNECTED) {
        return fail(route, now, STATUS_SYSTEM, explain(route, event->reason));
    }
    if (!parley_read(event, message)) {
        return fail(route, now, STATUS_SYSTEM, "it takes no matches at that port");
    }
    route->answer_due = INFINITY;
    return route->state == ROUTE_OPEN ? ROUTE_HAS_MESSAGE : hear_greeting(route, message, now);
}

RouteNews route_advance(Route *route, double now) {
    route->allowance =
        fmin(route->allowance + (now - route->allowed_at) * ROUTE_PIECES_PER_SECOND, BURST_PIECES);
    route->allowed_at = now;
    // A target that was killed and started again ignores this link, which would take long to end.
    if (route->state == ROUTE_OPEN && now > route->answer_due) {
        return fail(route, now, STATUS_SYSTEM, "it did not answer in time");
    }
    if (route->state == ROUTE_OPEN || now < route->deadline) {
        return ROUTE_NO_NEWS;
    }
    if (route->state != ROUTE_DOWN) {
        return fail(route, now, STATUS_SYSTEM, "it does not answer");
    }
    if (!route->estate->secret) {
        return fail(route, now, STATUS_INVALID, "this server has no --fleet-secret-file");
    }
    route->peer =
        transport_connect_as(route->transport, route->address, &route->estate->keys, route);
    if (!route->peer) {
        return fail(route, now, STATUS_SYSTEM, "too many targets are in use at once");
    }
    route->state = ROUTE_CONNECTING;
    route->deadline = now + GREETING_SECONDS;
    route->allowance = BURST_PIECES;
    return ROUTE_NO_NEWS;
}

void route_send(Route *route, const Parley *message) {
    if (route->state == ROUTE_OPEN) {
        route->allowance--;
        // Only the last piece of a match is answered.
        const double due = route->allowed_at + SILENCE_SECONDS;
        route->answer_due = message->kind == PARLEY_PIECE ? due : fmin(route->answer_due, due);
        parley_send(route->transport, route->peer, message);
    }
}

bool route_is_rested(const Route *route) {
    return route->allowance * 2 >= BURST_PIECES;
}
