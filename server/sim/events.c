#include "server/sim/events.h"

#include "server/sim/state.h"

struct WaitingEvent {
    Event event;
    PlayerId audience;
};

// The queue grows to its limit and is a ring from then on, since a match that nobody watches never
// empties it.
static void add(Scene *scene, WaitingEvent waiting) {
    REQUIRE(scene->events_taken == 0);
    if (scene->events.count < EVENTS_WAITING_MAX) {
        if (!array_push(&scene->events, waiting)) {
            return;
        }
    } else {
        blob_release(scene->events.items[scene->oldest_event].event.payload);
        scene->events.items[scene->oldest_event] = waiting;
        scene->oldest_event = (scene->oldest_event + 1) % EVENTS_WAITING_MAX;
    }
    blob_retain(waiting.event.payload);
}

void events_emit(Scene *scene, const EventRequest *request) {
    REQUIRE(request->payload && request->payload->size <= EVENT_PAYLOAD_BYTES_MAX);
    const Node *node = request->node ? state_node(scene, request->node) : NULL;
    const PlayerId owner = node ? node->audience : 0;
    if (owner && request->audience && owner != request->audience) {
        return;
    }
    Event event = {.kind = request->kind,
                   .tick = scene->tick,
                   .node = request->node,
                   .payload = request->payload};
    if (request->is_placed) {
        event.place = node && node->in_screen_space ? EVENT_ON_SCREEN : EVENT_IN_SCENE;
        event.position = node ? transform_point(geometry_space(node).transform, request->offset)
                              : request->offset;
    }
    const PlayerId audience = owner ? owner : request->audience;
    if (!node || !node->is_veiled) {
        add(scene, (WaitingEvent){event, audience});
        return;
    }
    // Decided now, since the node may be gone by the time that the event is taken.
    for (uint32_t i = 0; i < scene->players.count; i++) {
        const PlayerId player = scene->players.items[i].id;
        if ((!audience || audience == player) && visibility_shows_node(scene, node, player)) {
            add(scene, (WaitingEvent){event, player});
        }
    }
}

bool events_take(Scene *scene, Event *out, PlayerId *audience) {
    const uint32_t count = scene->events.count;
    if (count == 0) {
        return false;
    }
    const WaitingEvent *oldest =
        &scene->events.items[(scene->oldest_event + scene->events_taken) % count];
    *out = oldest->event;
    *audience = oldest->audience;
    if (++scene->events_taken == count) {
        scene->events.count = scene->events_taken = scene->oldest_event = 0;
    }
    return true;
}

void events_free(Scene *scene) {
    Event event;
    PlayerId audience;
    while (events_take(scene, &event, &audience)) {
        blob_release(event.payload);
    }
    array_free(&scene->events);
}
