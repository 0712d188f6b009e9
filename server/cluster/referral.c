#include "server/cluster/referral.h"

#include <sodium.h>
#include <string.h>

enum {
    VERSION = 1,
    MAY_CREATE = 1,
    EXPIRES_BYTES = 8,
    NUMBER_BYTES = 4,
    HEAD_BYTES = 2 + EXPIRES_BYTES + NUMBER_BYTES,
    SEAL_BYTES = crypto_verify_32_BYTES,
};

_Static_assert(HEAD_BYTES + MEMBERSHIP_SERVER_NAME_BYTES + GAME_NAME_BYTES + MESSAGE_CODE_BYTES +
                       PLAYER_NAME_BYTES + SEAL_BYTES <=
                   MESSAGE_TICKET_BYTES,
               "the longest referral fits in a ticket");

// Whoever checks a ticket holds the fleet's secret, so a public-key signature would prove no more
// than this keyed hash, and would take time from a worker's tick.
static void seal(const uint8_t *bytes, size_t size, const KeyPair *fleet, const PublicKey *client,
                 uint8_t out[SEAL_BYTES]) {
    static const uint8_t LABEL[] = "juggler fleet ticket";
    crypto_generichash_state state;
    crypto_generichash_init(&state, fleet->secret, crypto_sign_SEEDBYTES, SEAL_BYTES);
    crypto_generichash_update(&state, LABEL, sizeof LABEL - 1);
    crypto_generichash_update(&state, client->bytes, sizeof client->bytes);
    crypto_generichash_update(&state, bytes, size);
    crypto_generichash_final(&state, out, SEAL_BYTES);
}

static void put_number(Ticket *ticket, uint64_t number, int size) {
    for (int i = 0; i < size; i++) {
        ticket->bytes[ticket->size++] = (uint8_t)(number >> 8 * i);
    }
}

static void put_text(Ticket *ticket, const char *text, size_t capacity) {
    const size_t size = strnlen(text, capacity - 1);
    memcpy(ticket->bytes + ticket->size, text, size);
    ticket->size += (uint32_t)size;
    ticket->bytes[ticket->size++] = 0;
}

Ticket referral_sign(const Referral *referral, const KeyPair *fleet, const PublicKey *client) {
    Ticket ticket = {0};
    put_number(&ticket, VERSION, 1);
    put_number(&ticket, referral->may_create ? MAY_CREATE : 0, 1);
    put_number(&ticket, (uint64_t)referral->expires, EXPIRES_BYTES);
    put_number(&ticket, referral->number, NUMBER_BYTES);
    put_text(&ticket, referral->server, sizeof referral->server);
    put_text(&ticket, referral->game, sizeof referral->game);
    put_text(&ticket, referral->code, sizeof referral->code);
    put_text(&ticket, referral->name, sizeof referral->name);
    seal(ticket.bytes, ticket.size, fleet, client, ticket.bytes + ticket.size);
    ticket.size += SEAL_BYTES;
    return ticket;
}

static uint64_t take_number(const uint8_t **next, int size) {
    uint64_t number = 0;
    for (int i = 0; i < size; i++) {
        number |= (uint64_t)(*next)[i] << 8 * i;
    }
    *next += size;
    return number;
}

static bool take_text(const uint8_t **next, const uint8_t *end, char *out, size_t capacity) {
    const uint8_t *zero = memchr(*next, 0, (size_t)(end - *next));
    if (!zero || (size_t)(zero - *next) >= capacity) {
        return false;
    }
    memcpy(out, *next, (size_t)(zero - *next) + 1);
    *next = zero + 1;
    return true;
}

bool referral_open(const Ticket *ticket, const KeyPair *fleet, const PublicKey *client,
                   Referral *out) {
    *out = (Referral){0};
    if (ticket->size < HEAD_BYTES + SEAL_BYTES || ticket->size > sizeof ticket->bytes) {
        return false;
    }
    const uint8_t *next = ticket->bytes, *end = next + ticket->size - SEAL_BYTES;
    uint8_t expected[SEAL_BYTES];
    seal(next, (size_t)(end - next), fleet, client, expected);
    if (crypto_verify_32(expected, end) != 0 || take_number(&next, 1) != VERSION) {
        return false;
    }
    Referral read = {.may_create = take_number(&next, 1) & MAY_CREATE};
    read.expires = (int64_t)take_number(&next, EXPIRES_BYTES);
    read.number = (uint32_t)take_number(&next, NUMBER_BYTES);
    // What follows the name is left unread, so that a newer gateway can add to it during an update.
    if (!take_text(&next, end, read.server, sizeof read.server) ||
        !take_text(&next, end, read.game, sizeof read.game) ||
        !take_text(&next, end, read.code, sizeof read.code) ||
        !take_text(&next, end, read.name, sizeof read.name)) {
        return false;
    }
    *out = read;
    return true;
}

bool referral_has_expired(const Referral *referral, double wall_seconds) {
    return wall_seconds > (double)referral->expires + REFERRAL_SKEW_SECONDS;
}

MatchValue referral_value(const Referral *referral, const KeyPair *fleet) {
    return referral->code[0] ? membership_private_value(fleet, referral->code)
                             : membership_public_value(referral->game, referral->number);
}
