// What several of the menu's screens show.
#include "client/menu/screens.h"

enum { BANDS = 24, BALLS = 3 };

void decor_backdrop(const Sketch *sketch) {
    const Area whole = sketch->whole;
    const float height = whole.height / BANDS;
    for (uint32_t i = 0; i < BANDS; i++) {
        const uint32_t color = (22 - i / 2) << 24 | (27 - i / 2) << 16 | (52 - i) << 8 | 0xFF;
        sketch_fill(sketch, (Area){whole.x, whole.y + (float)i * height, whole.width, height + 1},
                    color);
    }
}

// A shower: each ball is thrown high from one hand, and passed back low from the other.
static Vec2 ball_at(double turn) {
    const float thrown = (float)fmod(turn, 1) / 0.78F;
    if (thrown < 1) {
        return (Vec2){50 + 40 * thrown, 76 - 184 * thrown * (1 - thrown)};
    }
    const float passed = (thrown - 1) * 0.78F / 0.22F;
    return (Vec2){90 - 40 * passed, 76 + 20 * passed * (1 - passed)};
}

void decor_brand(const Sketch *sketch, double now) {
    for (uint32_t i = 0; i < BALLS; i++) {
        const Vec2 ball = ball_at(now / 2.2 + (double)i / BALLS);
        sketch_disc(sketch, ball, 9, sketch_color_of(i));
        sketch_disc(sketch, vec2_add(ball, (Vec2){-3, -3}), 2.5F, 0xFFFFFF90);
    }
    sketch_line(sketch, (Area){116, 26, 400, 40}, sketch_bold(32, INK_TEXT), "Juggler");
    sketch_line(sketch, (Area){116, 66, 400, 20}, sketch_plain(14, INK_MUTED),
                "Pick a server and play");
}

void decor_card(const Sketch *sketch, Area area, const char *heading) {
    sketch_box(sketch, area, 14, INK_CARD, INK_EDGE);
    if (heading) {
        sketch_line(sketch, (Area){area.x + 18, area.y + 12, area.width - 36, 28},
                    sketch_bold(12, INK_MUTED), heading);
    }
}

void decor_badge(const Sketch *sketch, Area area, const char *name, uint32_t color) {
    char initial[8];
    snprintf(initial, sizeof initial, "%.*s", (int)editor_step(name, 0, true), name);
    initial[0] = (char)SDL_toupper((unsigned char)initial[0]);
    sketch_box(sketch, area, 9, sketch_faded(color, 0.2F), 0);
    sketch_line(sketch, area, sketch_aligned(sketch_bold(area.height / 2, color), ALIGN_CENTER),
                initial);
}

void decor_padlock(const Sketch *sketch, Vec2 centre, float size, uint32_t color) {
    sketch_ring(sketch, (Area){centre.x - 0.3F * size, centre.y - 0.55F * size, 0.6F * size, size},
                0.25F * size, color);
    sketch_box(sketch,
               (Area){centre.x - 0.45F * size, centre.y - 0.1F * size, 0.9F * size, 0.65F * size},
               0.12F * size, color, 0);
}

void decor_name_field(Foyer *foyer) {
    sketch_line(&foyer->form.sketch, (Area){702, 24, 200, 18}, sketch_bold(12, INK_MUTED),
                "YOUR NAME");
    form_field(&foyer->form, (FormKey){DO_NAME, 0}, (Area){700, 46, 220, 40},
               (FormField){foyer->habits.name, sizeof foyer->habits.name, "Type a name", false});
}

static void draw_notice(const Sketch *sketch, const char *text) {
    const Area area = {40, 546, 880, 44};
    const Pen pen = sketch_plain(13, 0xFFD5D8FF);
    sketch_box(sketch, area, 10, 0x3D1D2DFF, 0x7A3347FF);
    sketch_disc(sketch, (Vec2){64, 568}, 10, INK_BAD);
    sketch_line(sketch, (Area){54, 558, 20, 20},
                sketch_aligned(sketch_bold(14, INK_WELL), ALIGN_CENTER), "!");
    const float height = fminf(sketch_height(sketch, 820, pen, text), 36);
    sketch_paragraph(sketch, (Area){86, 568 - height / 2, 820, 38}, pen, text);
}

static void draw_hints(const Sketch *sketch, bool uses_pad, bool can_go_back) {
    static const char *const hints[][3] = {
        {"Arrows", "D-pad", "Move"}, {"Enter", "A", "Choose"}, {"Esc", "B", "Back"}};
    const Pen cap = sketch_aligned(sketch_bold(11, INK_MUTED), ALIGN_CENTER);
    const Pen meaning = sketch_plain(13, INK_MUTED);
    float x = 42;
    for (size_t i = 0; i < COUNT_OF(hints) - !can_go_back; i++) {
        const char *control = hints[i][uses_pad];
        const Area key = {x, 557, sketch_width(sketch, cap, control, strlen(control)) + 16, 22};
        sketch_box(sketch, key, 6, INK_CARD, INK_EDGE);
        sketch_line(sketch, key, cap, control);
        x += key.width + 8;
        sketch_line(sketch, (Area){x, key.y, 100, key.height}, meaning, hints[i][2]);
        x += sketch_width(sketch, meaning, hints[i][2], strlen(hints[i][2])) + 22;
    }
}

void decor_footer(const Foyer *foyer) {
    if (foyer->notice.message[0]) {
        draw_notice(&foyer->form.sketch, foyer->notice.message);
    } else {
        draw_hints(&foyer->form.sketch, foyer->form.uses_pad, foyer->screen != SCREEN_HOME);
    }
}
