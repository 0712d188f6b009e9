// How chat, the list of players, a spectator's bar and the banners look.
#include "client/social/parts.h"

#define GLASS 0x0C101DD8U
// A hand-over is done sooner, and must not make the whole picture flash.
#define SECONDS_BEFORE_BANNER 0.5

enum { MARGIN = 12, CHAT_WIDTH = 400, ENTRY_HEIGHT = 38, BAR_HEIGHT = 54 };
enum { LINE_SECONDS = 10, GREETING_SECONDS = 8 };
enum { LIST_ROWS = 8, LIST_COLUMNS = 2, LIST_PITCH = 40, LIST_WIDTH = 600 };

static float bottom_of(const Sketch *sketch) {
    return sketch->whole.y + sketch->whole.height - MARGIN;
}

// Draws upwards from `bottom`, and gives its top. Nothing is drawn if that would be out of sight.
static float draw_line(const Sketch *sketch, const ChatLine *line, float bottom, float alpha) {
    const Pen name_pen = sketch_bold(14, sketch_faded(sketch_color_of(line->from), alpha));
    const Pen pen = sketch_plain(14, sketch_faded(line->from ? INK_TEXT : INK_ACCENT, alpha));
    const float name =
        line->from ? fminf(sketch_width(sketch, name_pen, line->name, strlen(line->name)), 120) + 8
                   : 0;
    const float room = CHAT_WIDTH - 20 - name;
    const float width = fminf(sketch_width(sketch, pen, line->text, strlen(line->text)), room);
    const float height = sketch_height(sketch, room, pen, line->text) + 10;
    const Area box = {sketch->whole.x + MARGIN, bottom - height, name + width + 20, height};
    if (box.y >= sketch->whole.y) {
        sketch_box(sketch, box, 8, sketch_faded(GLASS, alpha), 0);
        if (line->from) {
            sketch_line(sketch, (Area){box.x + 10, box.y + 5, 120, 16.3F}, name_pen, line->name);
        }
        sketch_paragraph(sketch, (Area){box.x + 10 + name, box.y + 5, room, 0}, pen, line->text);
    }
    return box.y - 3;
}

static void draw_log(Social *social, float bottom) {
    const bool is_open = social->opened == OPEN_CHAT;
    const uint32_t kept = SDL_min(social->lines_seen, CONNECTION_CHAT_LINES);
    Pager *pager = &social->chat_pager;
    pager->page = kept && is_open ? SDL_min(pager->page, (kept - 1) / LINES_SHOWN_MAX) : 0;
    const uint32_t first = pager->page * LINES_SHOWN_MAX;
    for (uint32_t back = first; back < SDL_min(first + LINES_SHOWN_MAX, kept); back++) {
        const uint32_t number = social->lines_seen - 1 - back;
        const double left = social->arrivals[number % LINES_SHOWN_MAX] + LINE_SECONDS - social->now;
        const ChatLine *line = connection_chat_line(social->connection, number);
        if (line && (is_open || left > 0)) {
            bottom = draw_line(&social->form.sketch, line, bottom, is_open ? 1 : (float)left);
        }
    }
}

static void draw_chat(Social *social) {
    Form *form = &social->form;
    float bottom = bottom_of(&form->sketch);
    if (social->opened == OPEN_CHAT) {
        const Area entry = {form->sketch.whole.x + MARGIN, bottom - ENTRY_HEIGHT, CHAT_WIDTH,
                            ENTRY_HEIGHT};
        form_field(form, (FormKey){DO_SAY, 0}, entry,
                   (FormField){social->draft, sizeof social->draft, "Say something", false});
        form_suggest(form, (FormKey){DO_SAY, 0});
        if (social->wants_keypad) {
            form_open_keypad(form);
            social->wants_keypad = false;
        }
        bottom = (form->keypad.is_open ? form->keypad_area.y : entry.y) - 6;
    } else if (connection_is_spectator(social->connection)) {
        bottom -= BAR_HEIGHT + 6;
    }
    draw_log(social, bottom);
}

static const char *standing_of(const Social *social, const Member *member) {
    if (member->role == MEMBER_BOT) {
        return "bot";
    }
    if (!member->connected) {
        return "reconnecting";
    }
    if (member->id == connection_player_id(social->connection)) {
        return "you";
    }
    return member->role == MEMBER_SPECTATOR ? "watching" : "";
}

static void draw_member(Social *social, const Member *member, Area area) {
    const Sketch *sketch = &social->form.sketch;
    const bool is_away = !member->connected && member->role != MEMBER_BOT;
    if (social->opened && connection_is_spectator(social->connection) &&
        member->role != MEMBER_SPECTATOR) {
        form_row(&social->form, (FormKey){DO_FOLLOW, member->id}, area, member->name,
                 member->id == social->spectator.followed);
    } else {
        sketch_box(sketch, area, 8, member->role == MEMBER_SPECTATOR ? INK_WELL : INK_RAISED, 0);
    }
    sketch_disc(sketch, (Vec2){area.x + 17, sketch_middle(area).y}, 5,
                is_away ? INK_FAINT : sketch_color_of(member->id));
    const char *standing = standing_of(social, member);
    const Pen small = sketch_aligned(sketch_plain(12, is_away ? INK_BAD : INK_MUTED), ALIGN_RIGHT);
    const float taken = sketch_width(sketch, small, standing, strlen(standing));
    sketch_line(sketch, (Area){area.x + 31, area.y, area.width - 50 - taken, area.height},
                sketch_bold(14, is_away ? INK_MUTED : INK_TEXT), member->name);
    sketch_line(sketch, sketch_inset(area, 12, 0), small, standing);
}

static void draw_list_heading(const Social *social, Area card) {
    const Sketch *sketch = &social->form.sketch;
    const MemberList *list = connection_members(social->connection);
    const char *code = connection_code(social->connection);
    uint32_t players = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        players += list->members[i].role != MEMBER_SPECTATOR;
    }
    const GameInfo *game = connection_game(social->connection);
    sketch_line(sketch, (Area){card.x + 20, card.y + 16, 370, 26}, sketch_bold(20, INK_TEXT),
                game->title);
    sketch_format(sketch, (Area){card.x + 20, card.y + 44, 370, 18}, sketch_plain(13, INK_MUTED),
                  list->count > players ? "Match %u  ·  %u of %u players  ·  %u watching"
                                        : "Match %u  ·  %u of %u players",
                  connection_match_id(social->connection), players, game->max_players,
                  list->count - players);
    if (code[0]) {
        sketch_line(sketch, (Area){card.x + 390, card.y + 16, 190, 16},
                    sketch_aligned(sketch_bold(11, INK_MUTED), ALIGN_RIGHT), "CODE FOR FRIENDS");
        sketch_line(sketch, (Area){card.x + 390, card.y + 33, 190, 30},
                    sketch_aligned(sketch_bold(24, INK_ACCENT), ALIGN_RIGHT), code);
    }
}

static uint32_t draw_list_buttons(Social *social, Area row) {
    Form *form = &social->form;
    form_button(form, (FormKey){FORM_BACK, 0}, (Area){row.x, row.y, 92, row.height}, "Resume",
                LOOK_PRIMARY);
    form_button(form, (FormKey){DO_CHAT, 0}, (Area){row.x + 102, row.y, 76, row.height}, "Chat",
                LOOK_PLAIN);
    if (connection_code(social->connection)[0]) {
        form_button(form, (FormKey){DO_COPY_CODE, 0}, (Area){row.x + 188, row.y, 116, row.height},
                    social->has_copied ? "Copied" : "Copy code", LOOK_PLAIN);
    }
    const uint32_t first =
        form_pager(form, (Area){row.x + 330, row.y, 124, row.height}, &social->list_pager,
                   connection_members(social->connection)->count, LIST_ROWS * LIST_COLUMNS);
    form_button(form, (FormKey){DO_LEAVE, 0}, (Area){row.x + row.width - 84, row.y, 84, row.height},
                "Leave", LOOK_DANGER);
    form_suggest(form, (FormKey){FORM_BACK, 0});
    return first;
}

static void draw_list(Social *social) {
    const Sketch *sketch = &social->form.sketch;
    const MemberList *list = connection_members(social->connection);
    const uint32_t rows = SDL_min((list->count + 1) / LIST_COLUMNS, LIST_ROWS);
    const float height = (float)(rows * LIST_PITCH + (social->opened ? 144 : 112));
    const Area card = {(SOCIAL_WIDTH - LIST_WIDTH) / 2.0F, (SOCIAL_HEIGHT - height) / 2, LIST_WIDTH,
                       height};
    sketch_box(sketch, card, 14, INK_CARD, INK_EDGE);
    draw_list_heading(social, card);
    const Area foot = {card.x + 20, card.y + (float)(rows * LIST_PITCH) + 84, LIST_WIDTH - 40, 40};
    const uint32_t first = social->opened ? draw_list_buttons(social, foot) : 0;
    const uint32_t shown = SDL_min(list->count - first, LIST_ROWS * LIST_COLUMNS);
    for (uint32_t i = 0; i < shown; i++) {
        const uint32_t row = i / LIST_COLUMNS, column = i % LIST_COLUMNS;
        draw_member(social, &list->members[first + i],
                    (Area){foot.x + (float)column * 284, card.y + 76 + (float)(row * LIST_PITCH),
                           276, LIST_PITCH - 7});
    }
    if (!social->opened) {
        sketch_line(sketch, (Area){foot.x, foot.y - 4, foot.width, 20},
                    sketch_aligned(sketch_plain(12, INK_MUTED), ALIGN_CENTER),
                    shown < list->count ? "F2 shows the rest" : "F2 opens this as a menu");
    }
}

static void draw_spectator_bar(Social *social) {
    Form *form = &social->form;
    const Area bar = {SOCIAL_WIDTH / 2.0F - 220, bottom_of(&form->sketch) - BAR_HEIGHT, 440,
                      BAR_HEIGHT};
    const Member *followed =
        company_find(connection_members(social->connection), social->spectator.followed);
    sketch_box(&form->sketch, bar, 12, GLASS, INK_EDGE);
    form_button(form, (FormKey){DO_FOLLOW_NEXT, 0}, (Area){bar.x + 8, bar.y + 8, 38, 38}, "‹",
                LOOK_PLAIN);
    form_button(form, (FormKey){DO_FOLLOW_NEXT, 1},
                (Area){bar.x + bar.width - 46, bar.y + 8, 38, 38}, "›", LOOK_PLAIN);
    sketch_format(&form->sketch, (Area){bar.x + 52, bar.y + 7, bar.width - 104, 22},
                  sketch_aligned(sketch_bold(15, INK_TEXT), ALIGN_CENTER),
                  followed ? "Watching %s" : "Roaming%s", followed ? followed->name : "");
    sketch_line(&form->sketch, (Area){bar.x + 52, bar.y + 30, bar.width - 104, 16},
                sketch_aligned(sketch_plain(11, INK_MUTED), ALIGN_CENTER),
                form->uses_pad ? "Shoulders: player   Stick: roam   X, Y: zoom"
                               : "Q, E: player   Arrows or drag: roam   Wheel: zoom");
}

static void draw_reconnecting(const Social *social) {
    const Sketch *sketch = &social->form.sketch;
    const Area box = {SOCIAL_WIDTH / 2.0F - 160, sketch->whole.y + 2 * MARGIN, 320, 60};
    sketch_box(sketch, box, 12, INK_CARD, INK_ACCENT);
    sketch_spinner(sketch, (Vec2){box.x + 32, box.y + 30}, social->now);
    sketch_line(sketch, (Area){box.x + 60, box.y + 10, 250, 22}, sketch_bold(16, INK_TEXT),
                "Reconnecting");
    sketch_format(sketch, (Area){box.x + 60, box.y + 33, 250, 18}, sketch_plain(13, INK_MUTED),
                  "Your place is kept for %.0f s more",
                  ceil(connection_seconds_to_reconnect(social->connection)));
}

// Whoever made a private match must learn its code without knowing where to look.
static void draw_greeting(const Social *social) {
    const Sketch *sketch = &social->form.sketch;
    const char *code = connection_code(social->connection);
    const float alpha = (float)(social->playing_since + GREETING_SECONDS - social->now);
    if (!code[0] || !(alpha > 0)) {
        return;
    }
    const Area box = {SOCIAL_WIDTH / 2.0F - 180, sketch->whole.y + 2 * MARGIN, 360, 68};
    sketch_box(sketch, box, 12, sketch_faded(INK_CARD, alpha), sketch_faded(INK_EDGE, alpha));
    sketch_line(sketch, (Area){box.x, box.y + 8, box.width, 30},
                sketch_aligned(sketch_bold(24, sketch_faded(INK_ACCENT, alpha)), ALIGN_CENTER),
                code);
    sketch_line(sketch, (Area){box.x, box.y + 41, box.width, 18},
                sketch_aligned(sketch_plain(12, sketch_faded(INK_MUTED, alpha)), ALIGN_CENTER),
                "Friends join with this code. F2 or Back shows it.");
}

void panels_draw(Social *social) {
    const Sketch *sketch = &social->form.sketch;
    const bool is_reconnecting = social->now - social->connected_at > SECONDS_BEFORE_BANNER;
    const bool lists = social->opened == OPEN_LIST || social->peeks;
    if (is_reconnecting || social->opened == OPEN_LIST) {
        sketch_fill(sketch, sketch->whole, 0x060810A0);
    }
    draw_chat(social);
    if (lists) {
        draw_list(social);
    } else if (!social->opened && connection_is_spectator(social->connection)) {
        draw_spectator_bar(social);
    }
    if (is_reconnecting) {
        draw_reconnecting(social);
    } else if (!lists) {
        draw_greeting(social);
    }
}
