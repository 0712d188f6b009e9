// What the files of this folder share: social.c decides, and panels.c draws.
#pragma once

#include "client/social/social.h"
#include "client/social/spectator.h"
#include "shared/content/control.h"

enum { SOCIAL_WIDTH = 800, SOCIAL_HEIGHT = 540 }; // The page that is fitted into the viewport.
enum { LINES_SHOWN_MAX = 8 };

typedef enum { OPEN_NOTHING, OPEN_CHAT, OPEN_LIST } Opened;

enum {
    DO_SAY = FORM_OWN,
    DO_CHAT,
    DO_LEAVE,
    DO_COPY_CODE,
    DO_FOLLOW,      // Its subject is a player...
    DO_FOLLOW_NEXT, // ...and this one's whether to go forwards.
};

struct Social {
    Connection *connection;
    Stage *stage;
    bool game_uses[CONTROL_LIMIT];
    Form form;
    double now;
    double playing_since; // NAN before.
    double connected_at;  // When it was last seen not to be reconnecting.
    Opened opened;
    bool peeks;        // At the list, while Tab is held.
    bool wants_keypad; // Once the chat's field has been drawn.
    bool wants_to_leave;
    bool has_copied;
    char draft[CHAT_TEXT_BYTES];
    uint32_t lines_seen;
    double arrivals[LINES_SHOWN_MAX]; // Of the newest lines, by their numbers.
    Pager chat_pager;                 // Counts back from the newest line.
    Pager list_pager;
    Spectator spectator;
};

void panels_draw(Social *social);
