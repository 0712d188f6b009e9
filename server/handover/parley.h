// What two servers say to each other to move a match. Every message has the same five fields, and
// docs/handover.md says what they mean in each.
#pragma once

#include "protocol/transport.h"
#include "server/handover/deed.h"

enum { PARLEY_VERSION = 1, PARLEY_DATA_BYTES_MAX = 1088 };

// These numbers travel. Each of the source's is followed by the target's answers.
typedef enum {
    PARLEY_HELLO,
    PARLEY_WELCOME,
    PARLEY_OFFER,
    PARLEY_WILLING,
    PARLEY_PIECE,
    PARLEY_HELD,
    PARLEY_COMMIT,
    PARLEY_RUNNING,
    PARLEY_UNKNOWN,
    PARLEY_FORGET,
    PARLEY_FORGOTTEN,
    PARLEY_REFUSED, // To a hello, an offer or a piece.
} ParleyKind;

typedef struct {
    ParleyKind kind;
    MoveId id;
    uint64_t first, second;
    const void *data; // Borrowed.
    size_t size;
} Parley;

void parley_send(Transport *transport, PeerId peer, const Parley *message);
bool parley_read(const TransportEvent *event, Parley *out); // `out->data` points into the event.

// Luggage travels compressed. The caller frees `out->bytes`, even if these are false.
bool parley_squeeze(const Writer *luggage, Writer *out);
bool parley_expand(const Writer *squeezed, Writer *out);
