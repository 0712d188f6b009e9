// The first screen: the servers that were found, and a field for any other.
#include "client/menu/screens.h"

enum { ROWS = 4, ROW_PITCH = 72 };

static const Area LIST = {40, 106, 880, 348};

// Those that are being played come first, since the line may be cut.
static void list_games(const Advert *advert, char *out, size_t capacity) {
    out[0] = '\0';
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < advert->game_count; i++) {
            const AdvertGame *game = &advert->games[i];
            if ((game->players > 0) == (pass == 0)) {
                SDL_strlcat(out, out[0] ? ", " : "", capacity);
                SDL_strlcat(out, game->title[0] ? game->title : game->name, capacity);
            }
        }
    }
    if (advert->game_total > advert->game_count) {
        const size_t used = strlen(out);
        snprintf(out + used, capacity - used, used ? " and %u more" : "%u games",
                 advert->game_total - advert->game_count);
    }
}

static void draw_ping(const Sketch *sketch, Area area, double seconds) {
    const int bars = 1 + (seconds < 0.2) + (seconds < 0.1) + (seconds < 0.05);
    const uint32_t color = bars >= 3 ? INK_GOOD : bars == 2 ? INK_ACCENT : INK_BAD;
    for (int i = 0; i < 4; i++) {
        const float height = 5 + 3.5F * (float)i;
        sketch_fill(sketch, (Area){area.x + 6 * (float)i, area.y + 39 - height, 4, height},
                    i < bars ? color : INK_FAINT);
    }
    sketch_format(sketch, (Area){area.x + 30, area.y, area.width - 30, area.height},
                  sketch_plain(13, INK_MUTED), "%.0f ms", ceil(1000 * seconds));
}

static void draw_server(Form *form, const FoundServer *server, float y) {
    const Sketch *sketch = &form->sketch;
    const Advert *advert = &server->advert;
    const uint64_t subject = screens_subject(server->address);
    const AddressText address = address_text(server->address);
    const char *name = advert->name[0] ? advert->name : address.text;
    const bool is_locked = advert->takes_password || advert->takes_pass;
    const Pen bold = sketch_bold(17, INK_TEXT), small = sketch_plain(13, INK_MUTED);
    form_row(form, (FormKey){DO_BROWSE, subject}, (Area){58, y, 730, 62}, name, false);
    decor_badge(sketch, (Area){69, y + 11, 40, 40}, name, sketch_color_of(advert->key.bytes[0]));
    sketch_line(sketch, (Area){122, y + 9, 340, 24}, bold, name);
    if (is_locked) {
        const float width = fminf(sketch_width(sketch, bold, name, strlen(name)), 340);
        decor_padlock(sketch, (Vec2){122 + width + 15, y + 21}, 14, INK_ACCENT);
    }
    char games[DISCOVERY_GAMES_MAX * (DISCOVERY_NAME_BYTES + 2) + 32];
    list_games(advert, games, sizeof games);
    const bool is_playable = advert->version == PROTOCOL_VERSION;
    sketch_line(sketch, (Area){122, y + 34, 365, 18},
                is_playable ? small : sketch_plain(13, INK_BAD),
                is_playable ? games : "Needs another version of Juggler");
    sketch_format(
        sketch, (Area){490, y + 10, 160, 22},
        sketch_aligned(sketch_bold(14, advert->players ? INK_GOOD : INK_MUTED), ALIGN_RIGHT),
        "%u player%s", advert->players, screens_plural(advert->players, "s"));
    sketch_line(sketch, (Area){490, y + 34, 160, 18}, sketch_aligned(small, ALIGN_RIGHT),
                address.text);
    draw_ping(sketch, (Area){674, y, 90, 62}, server->ping_seconds);
    sketch_line(sketch, (Area){766, y - 2, 16, 62}, sketch_plain(24, INK_MUTED), "›");
    form_button(form, (FormKey){DO_PLAY, subject}, (Area){798, y, 104, 62}, "Play",
                is_playable ? LOOK_PRIMARY : LOOK_DISABLED);
}

static void draw_search(const Sketch *sketch, double now) {
    sketch_spinner(sketch, (Vec2){480, 232}, now);
    sketch_line(sketch, (Area){80, 262, 800, 28},
                sketch_aligned(sketch_bold(18, INK_TEXT), ALIGN_CENTER), "Looking for servers");
    sketch_paragraph(sketch, (Area){200, 300, 560, 0},
                     sketch_aligned(sketch_plain(14, INK_MUTED), ALIGN_CENTER),
                     "A server on your network appears here by itself.\n"
                     "To host one, run:  juggler-server serve");
}

void home_screen_draw(Foyer *foyer) {
    Form *form = &foyer->form;
    decor_brand(&form->sketch, foyer->now);
    decor_name_field(foyer);
    decor_card(&form->sketch, LIST, "SERVERS ON YOUR NETWORK");
    const uint32_t first = form_pager(form, (Area){772, 117, 130, 28}, &foyer->server_pager,
                                      foyer->server_count, ROWS);
    for (uint32_t i = first; i < SDL_min(first + ROWS, foyer->server_count); i++) {
        draw_server(form, &foyer->servers[i], 156 + (float)((i - first) * ROW_PITCH));
    }
    if (foyer->server_count == 0) {
        draw_search(&form->sketch, foyer->now);
    }

    decor_card(&form->sketch, (Area){40, 466, 880, 68}, NULL);
    sketch_line(&form->sketch, (Area){58, 466, 140, 68}, sketch_bold(12, INK_MUTED),
                "OTHER SERVER");
    form_field(form, (FormKey){DO_ADDRESS, 0}, (Area){186, 480, 472, 40},
               (FormField){foyer->habits.address, sizeof foyer->habits.address,
                           "Address, such as 192.168.1.20 or example.com:7500", false});
    form_button(form, (FormKey){DO_CONNECT, 0}, (Area){668, 480, 120, 40}, "Connect", LOOK_PLAIN);
    form_button(form, (FormKey){DO_QUIT, 0}, (Area){798, 480, 104, 40}, "Quit", LOOK_PLAIN);
    form_suggest(form, foyer->server_count
                           ? (FormKey){DO_PLAY, screens_subject(foyer->servers[first].address)}
                           : (FormKey){DO_ADDRESS, 0});
}
