// One server's games and matches, and the ways into them.
#include "client/menu/screens.h"
#include "protocol/trust/key_text.h"

enum { GAME_ROWS = 5, GAME_PITCH = 58, MATCH_ROWS = 4, MATCH_PITCH = 48, SEATS_DRAWN_MAX = 8 };

static const char *title_of(const ListedGame *game) {
    return game->title[0] ? game->title : game->name;
}

static void draw_heading(Foyer *foyer) {
    const Call *call = &foyer->call;
    const Sketch *sketch = &foyer->form.sketch;
    const char *name = call->listing.server_name;
    form_button(&foyer->form, (FormKey){FORM_BACK, 0}, (Area){40, 40, 84, 46}, "‹ Back",
                LOOK_PLAIN);
    sketch_line(sketch, (Area){142, 34, 540, 32}, sketch_bold(24, INK_TEXT),
                name[0] ? name : call->host.host);
    sketch_format(sketch, (Area){142, 68, 540, 20}, sketch_plain(13, INK_MUTED), "%s   ·   key %s",
                  foyer->choice.host, key_text_short(&call->key).text);
    decor_name_field(foyer);
}

static void draw_games(Foyer *foyer) {
    Form *form = &foyer->form;
    const Listing *listing = &foyer->call.listing;
    decor_card(&form->sketch, (Area){40, 106, 290, 348}, "GAMES");
    const uint32_t first = form_pager(form, (Area){182, 117, 130, 28}, &foyer->game_pager,
                                      listing->game_count, GAME_ROWS);
    for (uint32_t i = first; i < SDL_min(first + GAME_ROWS, listing->game_count); i++) {
        const ListedGame *game = &listing->games[i];
        const float y = 156 + (float)((i - first) * GAME_PITCH);
        form_row(form, (FormKey){DO_PICK_GAME, i}, (Area){58, y, 254, 50}, game->name,
                 i == foyer->game);
        decor_badge(&form->sketch, (Area){66, y + 8, 34, 34}, title_of(game), sketch_color_of(i));
        sketch_line(&form->sketch, (Area){110, y + 6, 194, 20},
                    sketch_bold(15, i == foyer->game ? INK_ACCENT : INK_TEXT), title_of(game));
        sketch_format(&form->sketch, (Area){110, y + 27, 194, 16}, sketch_plain(12, INK_MUTED),
                      game->matches ? "%u playing, %u match%s" : "Nobody yet", game->players,
                      game->matches, screens_plural(game->matches, "es"));
    }
}

static void draw_match(Form *form, const ListedMatch *match, uint32_t seats, float y) {
    const Sketch *sketch = &form->sketch;
    const uint32_t drawn = SDL_min(seats, SEATS_DRAWN_MAX);
    sketch_box(sketch, (Area){360, y, 362, 40}, 8, INK_WELL, 0);
    // A fleet's ids are long, and leave no room for the word.
    sketch_format(sketch, (Area){372, y, 104, 40}, sketch_bold(14, INK_TEXT),
                  match->id < 100000 ? "Match %u" : "%u", match->id);
    for (uint32_t i = 0; i < drawn; i++) {
        const bool is_taken = (uint64_t)i * seats < (uint64_t)match->players * drawn;
        sketch_disc(sketch, (Vec2){486 + 11 * (float)i, y + 20}, 4, is_taken ? INK_GOOD : INK_EDGE);
    }
    sketch_format(sketch, (Area){572, y, 140, 40},
                  sketch_aligned(sketch_plain(12, INK_MUTED), ALIGN_RIGHT),
                  match->spectators ? "%u of %u, %u watching" : "%u of %u", match->players, seats,
                  match->spectators);
    const bool has_room = match->players < seats;
    form_button(form, (FormKey){DO_JOIN, match->id}, (Area){732, y, 80, 40},
                has_room ? "Join" : "Full", has_room ? LOOK_PLAIN : LOOK_DISABLED);
    form_button(form, (FormKey){DO_WATCH, match->id}, (Area){822, y, 80, 40}, "Watch", LOOK_PLAIN);
}

static void draw_matches(Foyer *foyer) {
    Form *form = &foyer->form;
    const Listing *listing = &foyer->call.listing;
    const ListedMatch *matches[LISTING_MATCHES_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing->match_count; i++) {
        if (listing->matches[i].game == foyer->game) {
            matches[count++] = &listing->matches[i];
        }
    }
    sketch_line(&form->sketch, (Area){360, 218, 400, 28}, sketch_bold(12, INK_MUTED),
                listing->matches_left_out ? "SOME OF THE PUBLIC MATCHES" : "PUBLIC MATCHES");
    const uint32_t first =
        form_pager(form, (Area){772, 217, 130, 28}, &foyer->match_pager, count, MATCH_ROWS);
    for (uint32_t i = first; i < SDL_min(first + MATCH_ROWS, count); i++) {
        draw_match(form, matches[i], listing->games[foyer->game].max_players,
                   254 + (float)((i - first) * MATCH_PITCH));
    }
    if (count == 0) {
        sketch_line(&form->sketch, (Area){360, 254, 542, 160},
                    sketch_aligned(sketch_plain(14, INK_MUTED), ALIGN_CENTER),
                    "None yet. Quick join starts one.");
    }
}

static void draw_game(Foyer *foyer) {
    Form *form = &foyer->form;
    decor_card(&form->sketch, (Area){342, 106, 578, 348}, NULL);
    if (foyer->game >= foyer->call.listing.game_count) {
        return;
    }
    const ListedGame *game = &foyer->call.listing.games[foyer->game];
    sketch_line(&form->sketch, (Area){360, 116, 390, 32}, sketch_bold(20, INK_TEXT),
                title_of(game));
    sketch_format(&form->sketch, (Area){752, 116, 150, 32},
                  sketch_aligned(sketch_plain(13, INK_MUTED), ALIGN_RIGHT), "Up to %u player%s",
                  game->max_players, screens_plural(game->max_players, "s"));
    form_button(form, (FormKey){DO_QUICK_JOIN, 0}, (Area){360, 156, 174, 50}, "Quick join",
                LOOK_PRIMARY);
    form_button(form, (FormKey){DO_CREATE, 0}, (Area){544, 156, 174, 50}, "New match", LOOK_PLAIN);
    form_button(form, (FormKey){DO_CREATE_PRIVATE, 0}, (Area){728, 156, 174, 50}, "Private match",
                LOOK_PLAIN);
    draw_matches(foyer);
}

void server_screen_draw(Foyer *foyer) {
    Form *form = &foyer->form;
    draw_heading(foyer);
    draw_games(foyer);
    draw_game(foyer);
    decor_card(&form->sketch, (Area){40, 466, 880, 68}, NULL);
    sketch_line(&form->sketch, (Area){58, 466, 290, 68}, sketch_bold(12, INK_MUTED),
                "A FRIEND'S PRIVATE MATCH");
    form_field(form, (FormKey){DO_CODE, 0}, (Area){360, 480, 362, 40},
               (FormField){foyer->code, sizeof foyer->code, "Its code", false});
    form_button(form, (FormKey){DO_JOIN_CODE, 0}, (Area){732, 480, 80, 40}, "Enter", LOOK_PLAIN);
    form_button(form, (FormKey){DO_WATCH_CODE, 0}, (Area){822, 480, 80, 40}, "Watch", LOOK_PLAIN);
    form_suggest(form, (FormKey){DO_QUICK_JOIN, 0});
}
