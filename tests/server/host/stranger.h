// A client of a venue that sends only what the test gives it, and notes all that it is told.
#pragma once

#include "protocol/company.h"
#include "protocol/listing.h"
#include "tests/server/host/venue.h"

typedef struct {
    Venue *venue;
    Transport *transport;
    PeerId peer;
    bool is_gone;
    Refusal refusal;
    Redirect redirect;
    Welcome welcome;
    Seated seated;
    MemberList members;
    ChatLine chat; // The last line.
    uint32_t chat_lines, notices;
    Listing listing;
    uint32_t snapshots;
    size_t snapshot_bytes, download_bytes;
} Stranger;

// Each identity is a key, and has an address of its own. The venue owns what these give.
Stranger *stranger_arrive(Venue *venue, uint32_t identity);
// Says hello, in the right version, and follows redirects.
Stranger *stranger_greet(Venue *venue, uint32_t identity, Hello hello);
Stranger *stranger_sit(Venue *venue, uint32_t identity, Hello hello); // Then says ready.

void stranger_wait(Stranger *stranger, double seconds); // Runs the venue too.
void stranger_send(Stranger *stranger, Channel channel, const void *bytes, size_t size);
void stranger_hang_up(Stranger *stranger, DisconnectReason reason);
void stranger_expect_refusal(Stranger *stranger, RefusalReason reason, const char *text);
