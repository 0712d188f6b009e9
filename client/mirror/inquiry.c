#include "client/mirror/inquiry.h"

#include <stdio.h>
#include <stdlib.h>

#include "client/mirror/credentials.h"

struct Inquiry {
    Line line;
    InquiryState state;
    double deadline; // For the whole answer, once the question has gone.
    Credentials credentials;
    Unpacker unpacker;
    Listing listing;
    RefusalReason refusal;
    bool distrusts_server;
    char message[MESSAGE_TEXT_BYTES + 64];
};

static void finish(Inquiry *inquiry, InquiryState state) {
    inquiry->state = state;
    line_hang_up(&inquiry->line, DISCONNECT_LEFT);
}

static void fail(Inquiry *inquiry, const char *why) {
    snprintf(inquiry->message, sizeof inquiry->message, "cannot ask %s: %.*s",
             address_text(inquiry->line.server).text, MESSAGE_TEXT_BYTES, why);
    finish(inquiry, INQUIRY_FAILED);
}

Status inquiry_create(const InquiryOptions *options, double now, Inquiry **out, Error *error) {
    REQUIRE(options && options->transport && out && error);
    *out = NULL;
    Credentials credentials = {0};
    const Status status = credentials_make(options->password, options->pass, &credentials, error);
    if (status != STATUS_OK) {
        return status;
    }
    Inquiry *inquiry = calloc(1, sizeof *inquiry);
    if (!inquiry) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a server's list");
    }
    inquiry->credentials = credentials;
    inquiry->deadline = now + LINE_SILENCE_MS / 1000.0;
    inquiry->line = (Line){.transport = options->transport,
                           .peer_context = inquiry,
                           .server = options->server,
                           .check = options->check_server,
                           .check_context = options->check_context};
    line_open(&inquiry->line, options->identity, options->server_key);
    if (!line_dial(&inquiry->line)) {
        fail(inquiry, "too many connections are open");
    }
    *out = inquiry;
    return STATUS_OK;
}

void inquiry_destroy(Inquiry *inquiry) {
    if (inquiry) {
        line_hang_up(&inquiry->line, DISCONNECT_LEFT);
        reader_free_unpacker(&inquiry->unpacker);
        free(inquiry);
    }
}

static void receive(Inquiry *inquiry, const TransportEvent *event) {
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(&inquiry->unpacker, event->bytes, event->size, &kind, &failed);
    if (kind == MESSAGE_REFUSAL) {
        Refusal refusal;
        message_read_refusal(&reader, &refusal);
        if (!failed) {
            inquiry->refusal = refusal.reason;
            fail(inquiry, refusal.text);
        }
    } else if (kind >= MESSAGE_LISTED_GAME && kind <= MESSAGE_LIST_END &&
               listing_read(&reader, kind, &inquiry->listing) && !failed) {
        finish(inquiry, INQUIRY_ANSWERED);
    }
    if (failed) {
        fail(inquiry, "it sent a message that this client cannot use");
    }
}

void inquiry_handle(Inquiry *inquiry, const TransportEvent *event, double now) {
    switch (line_handle(&inquiry->line, event)) {
    case LINE_OPENED:
        inquiry->deadline = now + LINE_SILENCE_MS / 1000.0;
        listing_send_request(inquiry->line.transport, inquiry->line.peer, &inquiry->credentials);
        break;
    case LINE_WRONG_KEY:
        inquiry->distrusts_server = true;
        fail(inquiry, LINE_WRONG_KEY_TEXT);
        break;
    case LINE_MESSAGE:
        if (event->channel == CHANNEL_CONTROL) {
            receive(inquiry, event);
        }
        break;
    case LINE_CLOSED:
    case LINE_UNANSWERED:
        fail(inquiry, line_explain(event->reason, event->version).message);
        break;
    case LINE_NOTHING:
        break;
    }
}

void inquiry_advance(Inquiry *inquiry, double now) {
    if (inquiry->line.peer && now >= inquiry->deadline) {
        fail(inquiry, line_explain(DISCONNECT_TIMED_OUT, 0).message);
    }
}

InquiryState inquiry_state(const Inquiry *inquiry) {
    return inquiry->state;
}

const Listing *inquiry_listing(const Inquiry *inquiry) {
    return inquiry->state == INQUIRY_ANSWERED ? &inquiry->listing : NULL;
}

const PublicKey *inquiry_server_key(const Inquiry *inquiry) {
    return inquiry->line.has_key ? &inquiry->line.key : NULL;
}

const char *inquiry_message(const Inquiry *inquiry) {
    return inquiry->message;
}

RefusalReason inquiry_refusal(const Inquiry *inquiry) {
    return inquiry->refusal;
}

bool inquiry_distrusts_server(const Inquiry *inquiry) {
    return inquiry->distrusts_server;
}
