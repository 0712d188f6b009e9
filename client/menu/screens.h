// What the files of the foyer share: foyer.c decides, and the others draw.
#pragma once

#include "client/menu/call.h"
#include "client/menu/foyer.h"
#include "client/menu/habits.h"

typedef enum { SCREEN_HOME, SCREEN_WAITING, SCREEN_KEY, SCREEN_PASSWORD, SCREEN_SERVER } Screen;

enum {
    DO_NAME = FORM_OWN,
    DO_QUIT,
    DO_BROWSE, // These two have a server's screens_subject...
    DO_PLAY,
    DO_ADDRESS,
    DO_CONNECT,
    DO_TRUST,
    DO_PASSWORD,
    DO_UNLOCK,
    DO_PICK_GAME, // ...this its place in the listing...
    DO_QUICK_JOIN,
    DO_CREATE,
    DO_CREATE_PRIVATE,
    DO_JOIN, // ...and these two a match's id.
    DO_WATCH,
    DO_CODE,
    DO_JOIN_CODE,
    DO_WATCH_CODE,
};

struct Foyer {
    Stage *stage;
    Form form;
    double now;
    Screen screen;
    Error notice;
    Habits habits;
    bool keeps_habits; // Not if their file could not be read, which is then left alone.

    FoundServer servers[SCANNER_SERVERS_MAX];
    uint32_t server_count;
    Pager server_pager;

    Call call;
    bool plays_at_once; // As soon as the server answers.
    char password[MESSAGE_PASSWORD_BYTES];
    char code[MESSAGE_CODE_BYTES];
    uint32_t game; // Its place in the listing.
    Pager game_pager, match_pager;

    MenuChoice choice; // Its host and game are set on the way.
    bool is_over;
};

static inline uint64_t screens_subject(Address address) {
    return (uint64_t)address.host << 16 | address.port;
}

static inline const char *screens_plural(uint32_t count, const char *ending) {
    return count == 1 ? "" : ending;
}

// decor.c

void decor_backdrop(const Sketch *sketch);
void decor_brand(const Sketch *sketch, double now);
void decor_card(const Sketch *sketch, Area area, const char *heading); // Which may be NULL.
void decor_badge(const Sketch *sketch, Area area, const char *name, uint32_t color); // Its initial.
void decor_padlock(const Sketch *sketch, Vec2 centre, float size, uint32_t color);
void decor_name_field(Foyer *foyer);
void decor_footer(const Foyer *foyer);

// home_screen.c, server_screen.c and dialogs.c

void home_screen_draw(Foyer *foyer);
void server_screen_draw(Foyer *foyer);
void dialogs_draw_waiting(Foyer *foyer);
void dialogs_draw_key(Foyer *foyer);
void dialogs_draw_password(Foyer *foyer);
