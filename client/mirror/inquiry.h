// Asks a server for its games and public matches, without joining. It is driven like a Connection,
// and ignores the events of other peers, so it may be handed all of a transport's.
#pragma once

#include "client/mirror/line.h"
#include "protocol/listing.h"

typedef struct Inquiry Inquiry;

// As in ConnectionOptions. No password goes to a server whose key has not been accepted.
typedef struct {
    Transport *transport;
    Address server;
    const KeyPair *identity;
    const char *password;
    const char *pass;
    const PublicKey *server_key;
    ServerCheck *check_server;
    void *check_context;
} InquiryOptions;

// It hangs up once it is no longer asking. For a fresh list, make another.
typedef enum { INQUIRY_ASKING, INQUIRY_ANSWERED, INQUIRY_FAILED } InquiryState;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status inquiry_create(const InquiryOptions *options, double now, Inquiry **out,
                               Error *error);
void inquiry_destroy(Inquiry *inquiry); // Accepts NULL.

void inquiry_handle(Inquiry *inquiry, const TransportEvent *event, double now);
void inquiry_advance(Inquiry *inquiry, double now); // Notices silence.

InquiryState inquiry_state(const Inquiry *inquiry);
const Listing *inquiry_listing(const Inquiry *inquiry);      // NULL unless answered.
const PublicKey *inquiry_server_key(const Inquiry *inquiry); // NULL until one has been proved.

// Why it failed.
const char *inquiry_message(const Inquiry *inquiry);   // One line for the player.
RefusalReason inquiry_refusal(const Inquiry *inquiry); // REFUSAL_OTHER if there was none.
bool inquiry_distrusts_server(const Inquiry *inquiry); // Its key was not accepted.
