#include "tests/server/host/stranger.h"

#include <stdlib.h>

#include "tests/support/testing.h"

static void read_control(Stranger *stranger, uint32_t kind, Reader *reader) {
    Member member;
    switch (kind) {
    case MESSAGE_REFUSAL:
        message_read_refusal(reader, &stranger->refusal);
        break;
    case MESSAGE_REDIRECT:
        message_read_redirect(reader, &stranger->redirect);
        break;
    case MESSAGE_WELCOME:
        message_read_welcome(reader, &stranger->welcome);
        break;
    case MESSAGE_SEATED:
        message_read_seated(reader, &stranger->seated);
        break;
    case MESSAGE_MEMBER:
        company_read_member(reader, &member);
        assert_true(stranger->seated.player_id && company_update(&stranger->members, &member));
        break;
    case MESSAGE_CHAT:
        company_read_chat(reader, &stranger->chat);
        *(stranger->chat.from ? &stranger->chat_lines : &stranger->notices) += 1;
        break;
    case MESSAGE_LISTED_GAME:
    case MESSAGE_LISTED_MATCH:
    case MESSAGE_LIST_END:
        listing_read(reader, kind, &stranger->listing);
        break;
    default:
        break;
    }
}

static void note(Stranger *stranger, const TransportEvent *event) {
    if (event->kind != TRANSPORT_MESSAGE) {
        stranger->is_gone = event->kind == TRANSPORT_DISCONNECTED;
    } else if (event->channel == CHANNEL_SNAPSHOT) {
        stranger->snapshots++;
        stranger->snapshot_bytes += event->size;
    } else if (event->channel == CHANNEL_DOWNLOAD) {
        stranger->download_bytes += event->size;
    } else {
        Unpacker unpacker = {0};
        bool failed = false;
        uint32_t kind;
        Reader reader = message_open(&unpacker, event->bytes, event->size, &kind, &failed);
        read_control(stranger, kind, &reader);
        reader_free_unpacker(&unpacker);
        assert_false(failed);
    }
}

void stranger_wait(Stranger *stranger, double seconds) {
    Venue *venue = stranger->venue;
    for (const double end = venue->now + seconds; venue->now < end;) {
        transport_flush(stranger->transport, venue->now);
        venue_step(venue);
        transport_receive(stranger->transport, venue->now);
        for (TransportEvent event; transport_next(stranger->transport, &event);) {
            note(stranger, &event);
        }
    }
}

static void dial(Stranger *stranger, uint32_t identity, uint16_t port) {
    const KeyPair keys = network_keys(identity);
    stranger->peer =
        transport_connect_as(stranger->transport, (Address){ADDRESS_LOOPBACK, port}, &keys, NULL);
    stranger_wait(stranger, 0.05);
}

Stranger *stranger_arrive(Venue *venue, uint32_t identity) {
    Stranger *stranger = calloc(1, sizeof *stranger);
    assert_that(stranger && venue->stranger_count < COUNT_OF(venue->strangers));
    venue->strangers[venue->stranger_count++] = stranger;
    stranger->venue = venue;
    stranger->transport = network_client(venue->network);
    const Address address = {ADDRESS_LOOPBACK + identity, (uint16_t)(2000 + venue->stranger_count)};
    network_change_address(stranger->transport, address);
    dial(stranger, identity, DEFAULT_PORT);
    return stranger;
}

Stranger *stranger_greet(Venue *venue, uint32_t identity, Hello hello) {
    Stranger *stranger = stranger_arrive(venue, identity);
    hello.version = PROTOCOL_VERSION;
    for (int redirects = 0; redirects <= CONNECTION_REDIRECTS_MAX; redirects++) {
        message_send_hello(stranger->transport, stranger->peer, &hello);
        stranger_wait(stranger, 0.05);
        const uint16_t port = stranger->redirect.address.port;
        if (!port) {
            break;
        }
        assert_memory_equal(stranger->redirect.key, &venue->keys.public_key, sizeof(PublicKey));
        hello.ticket = stranger->redirect.ticket;
        stranger->redirect = (Redirect){0};
        dial(stranger, identity, port);
    }
    return stranger;
}

Stranger *stranger_sit(Venue *venue, uint32_t identity, Hello hello) {
    Stranger *stranger = stranger_greet(venue, identity, hello);
    assert_string_equal(stranger->refusal.text, "");
    message_send_ready(stranger->transport, stranger->peer);
    stranger_wait(stranger, 0.1);
    assert_int_not_equal(stranger->seated.player_id, 0);
    return stranger;
}

void stranger_send(Stranger *stranger, Channel channel, const void *bytes, size_t size) {
    assert_true(transport_send(stranger->transport, stranger->peer, channel, bytes, size));
}

void stranger_hang_up(Stranger *stranger, DisconnectReason reason) {
    transport_disconnect(stranger->transport, stranger->peer, reason);
    stranger_wait(stranger, 0.05);
}

void stranger_expect_refusal(Stranger *stranger, RefusalReason reason, const char *text) {
    stranger_wait(stranger, 0.3);
    assert_true(stranger->is_gone);
    assert_contains(stranger->refusal.text, text);
    assert_int_equal(stranger->refusal.reason, reason);
}
