// A pass is what users know as a ticket: a game's back end signs it to let a player in until some
// time. It is a JSON Web Token signed with Ed25519; docs/security.md lists its claims.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/transport.h"
#include "shared/base/error.h"
#include "shared/content/game_info.h"

enum { PASS_BYTES_MAX = 511 }; // Of its text, without a terminating zero.

// Times are seconds since 1970. Whatever is empty, zero or false binds the holder to nothing.
typedef struct {
    int64_t expires, not_before;
    bool has_identity, has_server;
    PublicKey identity, server;
    char name[PLAYER_NAME_BYTES];
    char game[GAME_NAME_BYTES];
    uint32_t match_id;
} Pass;

typedef struct {
    char text[PASS_BYTES_MAX + 1];
} PassText;

// STATUS_FULL if it would be too long.
MUST_USE Status pass_sign(const Pass *pass, const KeyPair *issuer, PassText *out, Error *error);

// False unless `issuer` signed it and its claims are well formed. It judges none of them.
MUST_USE bool pass_open(const void *text, size_t size, const PublicKey *issuer, Pass *out);
