// The screens that come before a match: the LAN's servers, one server's games and matches, and the
// questions on the way, such as a password or a key that has changed. docs/playing.md shows them.
#pragma once

#include <SDL.h>

#include "protocol/message.h"
#include "shared/base/address.h"
#include "shared/base/error.h"
#include "shared/content/game_info.h"

enum { MENU_WIDTH = 960, MENU_HEIGHT = 600 }; // In points. It fits itself to any window.
enum { MENU_HOST_BYTES = 272 };

// All zero is nothing chosen.
typedef struct {
    bool is_made; // False if the player quit.
    Address server;
    char host[MENU_HOST_BYTES]; // As it was typed, or else the address.
    PublicKey server_key;       // Known, or accepted by the player. Join no server with another.
    char password[MESSAGE_PASSWORD_BYTES];
    char name[PLAYER_NAME_BYTES]; // This and each text below may be empty.
    char game[GAME_NAME_BYTES];
    char code[MESSAGE_CODE_BYTES]; // Of a private match to enter.
    uint32_t match_id;             // Zero for any match with room...
    bool new_match;                // ...or for a new one,
    bool is_private;               // which may be private.
    bool spectates;
} MenuChoice;

typedef struct {
    SDL_Renderer *renderer;  // Of a window, which the caller keeps.
    const KeyPair *identity; // To ask servers with.
    const char *name;        // NULL for the one that was used last.
    const char *pass;        // A ticket for servers that want one, or NULL.
    const char *notice;      // Why the last visit ended, or NULL.
    // The choice that led to that visit, or NULL. The menu opens at its server. It may be `out`.
    const MenuChoice *previous;
    // Offered each event first, for keys such as F11. True if it took it. May be NULL.
    bool (*handle)(void *context, const SDL_Event *event);
    void *context;
} MenuOptions;

// Runs until the player has chosen or quit. SDL's video must have been started. It opens and closes
// controllers itself, and leaves text input off.
MUST_USE Status menu_run(const MenuOptions *options, MenuChoice *out, Error *error);
