#include "server/delivery/delivery.h"

#include <math.h>

#include "server/delivery/throttle.h"
#include "shared/base/id_map.h"

#define ROUND_SECONDS 0.01 // Between one sending and the next, when nothing else wakes the worker.
#define QUEUE_SECONDS 0.04 // A round trip this far above its best means a queue on the way.

enum {
    MESSAGE_COST_BYTES = 64,    // Headers.
    RANGE_COST_BYTES_MIN = 512, // A tiny range is nearly as much work as a whole chunk.
    ASKS_PER_SECOND_MAX = 32,   // Each is answered outside the pace. More break the protocol.
};

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t surcharge; // Of a range so small that it is one chunk.
} Span;

typedef struct {
    PeerId peer;
    Span spans[DOWNLOAD_WAITING_RANGES_MAX]; // A ring of what it waits for.
    uint32_t first_span, span_count, waiting_bytes;
    bool is_queued;
    bool must_ask; // It was told that a file has gone.
    uint32_t asks; // Since `second_ends` was set.
    double second_ends;
    Throttle throttle;
    double best_round_trip;
    double progress_time;
    uint64_t progress_bytes_left;
} Recipient;

struct Delivery {
    Transport *transport;
    Unpacker unpacker;
    ARRAY(Recipient *) recipients;
    IdMap places;             // In `recipients`, by peer.
    ARRAY(Recipient *) queue; // Those who wait for bytes. It has room for all.
    uint32_t turn;            // In `queue`.
    Throttle throttle;
    DeliveryCounters counters;
};

Delivery *delivery_create(Transport *transport, uint32_t bytes_per_second) {
    Delivery *delivery = calloc(1, sizeof *delivery);
    if (delivery) {
        delivery->transport = transport;
        delivery->throttle = throttle_begin(
            DELIVERY_WORKER_RATE_MIN, bytes_per_second ? bytes_per_second : DELIVERY_WORKER_RATE);
    }
    return delivery;
}

void delivery_destroy(Delivery *delivery) {
    if (!delivery) {
        return;
    }
    for (uint32_t i = 0; i < delivery->recipients.count; i++) {
        free(delivery->recipients.items[i]);
    }
    array_free(&delivery->recipients);
    array_free(&delivery->queue);
    id_map_free(&delivery->places);
    reader_free_unpacker(&delivery->unpacker);
    free(delivery);
}

static Recipient *find(const Delivery *delivery, PeerId peer) {
    uint32_t place;
    return id_map_get(&delivery->places, peer, &place) ? delivery->recipients.items[place] : NULL;
}

static Recipient *add(Delivery *delivery, PeerId peer, const Parcel *parcel, double now) {
    const uint32_t place = delivery->recipients.count;
    Recipient *recipient = malloc(sizeof *recipient);
    if (!recipient || !array_reserve(&delivery->recipients, place + 1) ||
        !array_reserve(&delivery->queue, place + 1) ||
        !id_map_put(&delivery->places, peer, place)) {
        free(recipient);
        return NULL;
    }
    *recipient =
        (Recipient){.peer = peer,
                    .throttle = throttle_begin(DELIVERY_CLIENT_RATE_MIN, DELIVERY_CLIENT_RATE_MAX),
                    .second_ends = now + 1,
                    .best_round_trip = HUGE_VAL,
                    .progress_time = now,
                    .progress_bytes_left = parcel_size(parcel)};
    delivery->recipients.items[delivery->recipients.count++] = recipient;
    return recipient;
}

static void drop_spans(Recipient *recipient) {
    recipient->span_count = recipient->waiting_bytes = 0;
}

// Keeps the order, so that turns stay fair.
static void tidy_queue(Delivery *delivery) {
    uint32_t kept = 0, turn = 0;
    for (uint32_t i = 0; i < delivery->queue.count; i++) {
        Recipient *recipient = delivery->queue.items[i];
        recipient->is_queued = recipient->span_count > 0;
        if (recipient->is_queued) {
            turn += i < delivery->turn;
            delivery->queue.items[kept++] = recipient;
        }
    }
    delivery->queue.count = kept;
    delivery->turn = turn;
}

void delivery_forget(Delivery *delivery, PeerId peer) {
    uint32_t place;
    if (!id_map_get(&delivery->places, peer, &place)) {
        return;
    }
    Recipient *recipient = delivery->recipients.items[place];
    drop_spans(recipient);
    tidy_queue(delivery);
    Recipient *last = delivery->recipients.items[--delivery->recipients.count];
    delivery->recipients.items[place] = last;
    id_map_remove(&delivery->places, peer);
    if (last != recipient) {
        const bool is_moved = id_map_put(&delivery->places, last->peer, place);
        REQUIRE(is_moved); // The map has just lost an entry, so it need not grow.
    }
    free(recipient);
}

static void send_message(Delivery *delivery, PeerId peer, const DownloadMessage *message) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    transport_send(delivery->transport, peer, CHANNEL_DOWNLOAD, bytes,
                   download_encode(message, bytes));
}

static bool take_range(Delivery *delivery, Recipient *recipient, const Parcel *parcel,
                       const DownloadRange *range) {
    uint32_t size;
    const uint8_t *bytes = parcel_find(parcel, &range->hash, &size);
    if (!bytes) {
        drop_spans(recipient);
        recipient->must_ask = true;
        send_message(delivery, recipient->peer, &(DownloadMessage){.kind = DOWNLOAD_GONE});
        return true;
    }
    if ((uint64_t)range->offset + range->size > size ||
        recipient->span_count == DOWNLOAD_WAITING_RANGES_MAX ||
        recipient->waiting_bytes + range->size > DOWNLOAD_WAITING_BYTES_MAX) {
        return false;
    }
    const uint32_t end = recipient->first_span + recipient->span_count++;
    recipient->spans[end % DOWNLOAD_WAITING_RANGES_MAX] =
        (Span){bytes + range->offset, range->size,
               range->size < RANGE_COST_BYTES_MIN ? RANGE_COST_BYTES_MIN - range->size : 0};
    recipient->waiting_bytes += range->size;
    if (!recipient->is_queued) {
        recipient->is_queued = true;
        delivery->queue.items[delivery->queue.count++] = recipient;
    }
    return true;
}

static bool may_ask(Recipient *recipient, double now) {
    if (now >= recipient->second_ends) {
        recipient->second_ends = now + 1;
        recipient->asks = 0;
    }
    return ++recipient->asks <= ASKS_PER_SECOND_MAX;
}

bool delivery_handle(Delivery *delivery, const TransportEvent *event, const Parcel *parcel,
                     double now) {
    DownloadMessage message;
    if (!download_decode(&delivery->unpacker, event->bytes, event->size, &message)) {
        return false;
    }
    if (message.kind != DOWNLOAD_ASK && message.kind != DOWNLOAD_WANT) {
        return message.kind > DOWNLOAD_GONE;
    }
    Recipient *recipient = find(delivery, event->peer);
    recipient = recipient ? recipient : add(delivery, event->peer, parcel, now);
    if (!recipient || (message.kind == DOWNLOAD_ASK && !may_ask(recipient, now))) {
        return false;
    }
    if (message.kind == DOWNLOAD_ASK) {
        drop_spans(recipient);
        recipient->must_ask = false;
        delivery->counters.asks++;
        send_message(delivery, event->peer,
                     &(DownloadMessage){.kind = DOWNLOAD_OFFER,
                                        .serial = message.serial,
                                        .manifest = parcel_manifest(parcel)});
    }
    for (uint32_t i = 0; i < message.range_count && !recipient->must_ask; i++) {
        if (!take_range(delivery, recipient, parcel, &message.ranges[i])) {
            return false;
        }
    }
    return true;
}

static bool is_queueing(const Delivery *delivery, Recipient *recipient) {
    const double round_trip =
        transport_peer_info(delivery->transport, recipient->peer).round_trip_seconds;
    if (round_trip > 0) { // Zero until it has been measured.
        recipient->best_round_trip = fmin(recipient->best_round_trip, round_trip);
    }
    return round_trip > 1.25 * recipient->best_round_trip + QUEUE_SECONDS;
}

// A queue that most clients meet is in the server's own uplink, where every snapshot waits in it.
static void advance_throttles(Delivery *delivery, double now) {
    uint32_t queueing = 0;
    for (uint32_t i = 0; i < delivery->queue.count; i++) {
        Recipient *recipient = delivery->queue.items[i];
        const bool is = is_queueing(delivery, recipient);
        queueing += is;
        delivery->counters.slowdowns += throttle_advance(&recipient->throttle, is, now);
    }
    throttle_advance(&delivery->throttle, 2 * queueing > delivery->queue.count, now);
}

static void note_progress(Recipient *recipient, uint32_t size, double now) {
    const uint64_t fresh =
        size < recipient->progress_bytes_left ? size : recipient->progress_bytes_left;
    recipient->progress_bytes_left -= fresh;
    recipient->progress_time =
        fmin(now, recipient->progress_time + (double)fresh / DELIVERY_PROGRESS_RATE);
}

static void send_chunk(Delivery *delivery, Recipient *recipient, double now) {
    Span *span = &recipient->spans[recipient->first_span];
    const uint32_t size =
        span->size < DOWNLOAD_CHUNK_BYTES_MAX ? span->size : DOWNLOAD_CHUNK_BYTES_MAX;
    send_message(
        delivery, recipient->peer,
        &(DownloadMessage){.kind = DOWNLOAD_CHUNK, .chunk = span->bytes, .chunk_size = size});
    span->bytes += size;
    span->size -= size;
    if (span->size == 0) {
        recipient->first_span = (recipient->first_span + 1) % DOWNLOAD_WAITING_RANGES_MAX;
        recipient->span_count--;
    }
    const uint32_t cost = size + span->surcharge + MESSAGE_COST_BYTES;
    recipient->waiting_bytes -= size;
    throttle_spend(&recipient->throttle, cost);
    throttle_spend(&delivery->throttle, cost);
    delivery->counters.bytes += size;
    note_progress(recipient, size, now);
}

void delivery_advance(Delivery *delivery, double now) {
    const uint32_t count = delivery->queue.count;
    if (count == 0) {
        return;
    }
    advance_throttles(delivery, now);
    for (uint32_t passed = 0; passed < count && delivery->throttle.allowance > 0;) {
        delivery->turn %= count;
        Recipient *recipient = delivery->queue.items[delivery->turn++];
        if (recipient->span_count > 0 && recipient->throttle.allowance > 0) {
            send_chunk(delivery, recipient, now);
            passed = 0;
        } else {
            passed++;
        }
    }
    tidy_queue(delivery);
}

double delivery_next_deadline(const Delivery *delivery) {
    return delivery->queue.count ? fmax(delivery->throttle.filled_at, 0) + ROUND_SECONDS : HUGE_VAL;
}

double delivery_progress_time(const Delivery *delivery, PeerId peer) {
    const Recipient *recipient = find(delivery, peer);
    return recipient ? recipient->progress_time : -HUGE_VAL;
}

DeliveryCounters delivery_counters(const Delivery *delivery) {
    DeliveryCounters counters = delivery->counters;
    counters.downloads = delivery->queue.count;
    return counters;
}
