// How the deck looks, and where its parts lie.
#include "client/watch/deck.h"

#define PAGE ((Vec2){960, 540})
#define SHOWN_SECONDS 2.5
#define FADE_SECONDS 0.4
#define HINTS "Space pause     ← → seek     ↑ ↓ speed     Q E player     WASD Z X look around"

enum { MARGIN = 12, HEIGHT = 62, PADDING = 12, ROW = 28, PLAY_WIDTH = 36, GAP = 8 };
enum { SPEED_WIDTH = 64, VIEW_WIDTH = 170, CLOCK_WIDTH = 130, TRACK_HEIGHT = 24 };

static Area panel_of(const Deck *deck) {
    const Area whole = deck->sketch.whole;
    return (Area){whole.x + MARGIN, whole.y + whole.height - MARGIN - HEIGHT,
                  whole.width - 2 * MARGIN, HEIGHT};
}

Area deck_area(const Deck *deck, DeckPart part) {
    const Area inner = sketch_inset(panel_of(deck), PADDING, 0);
    const float row = inner.y + TRACK_HEIGHT + 2, right = inner.x + inner.width;
    switch (part) {
    case DECK_PLAY:
        return (Area){inner.x, row, PLAY_WIDTH, ROW};
    case DECK_TRACK:
        return (Area){inner.x, inner.y + 2, inner.width, TRACK_HEIGHT};
    case DECK_SPEED:
        return (Area){right - VIEW_WIDTH - GAP - SPEED_WIDTH, row, SPEED_WIDTH, ROW};
    case DECK_VIEW:
        return (Area){right - VIEW_WIDTH, row, VIEW_WIDTH, ROW};
    default:
        return (Area){0};
    }
}

double deck_seconds_at(const Deck *deck, float x) {
    const Area track = deck_area(deck, DECK_TRACK);
    return deck->playhead.length * (double)batch_unit((x - track.x) / track.width);
}

static Pen centred(uint32_t color, float alpha) {
    return sketch_aligned(sketch_bold(13, sketch_faded(color, alpha)), ALIGN_CENTER);
}

static Area draw_button(const Deck *deck, DeckPart part, float alpha) {
    const Area area = deck_area(deck, part);
    sketch_box(&deck->sketch, area, 6,
               sketch_faded(deck->hovered == part ? INK_LIT : INK_RAISED, alpha), 0);
    return area;
}

static void draw_play(const Deck *deck, float alpha) {
    const Area area = draw_button(deck, DECK_PLAY, alpha);
    const Vec2 middle = sketch_middle(area);
    const uint32_t ink = sketch_faded(INK_TEXT, alpha);
    if (deck->playhead.is_paused) {
        sketch_line(&deck->sketch, area, centred(INK_TEXT, alpha), "▶");
    } else {
        sketch_fill(&deck->sketch, (Area){middle.x - 6, middle.y - 6, 4, 12}, ink);
        sketch_fill(&deck->sketch, (Area){middle.x + 2, middle.y - 6, 4, 12}, ink);
    }
}

static void draw_track(const Deck *deck, float alpha) {
    const Sketch *sketch = &deck->sketch;
    const Playhead *playhead = &deck->playhead;
    Area rail = sketch_inset(deck_area(deck, DECK_TRACK), 0, TRACK_HEIGHT / 2.0F - 2);
    sketch_fill(sketch, rail, sketch_faded(INK_LIT, alpha));
    rail.width *= playhead->length > 0 ? (float)(playhead->seconds / playhead->length) : 1;
    sketch_fill(sketch, rail, sketch_faded(INK_ACCENT, alpha));
    sketch_disc(sketch, (Vec2){rail.x + rail.width, rail.y + 2}, 6, sketch_faded(INK_TEXT, alpha));
    if (deck->hovered == DECK_TRACK) {
        const Area panel = panel_of(deck);
        const float left = SDL_clamp(deck->pointer_x - 36, panel.x, panel.x + panel.width - 72);
        const Area tip = {left, panel.y - 28, 72, 24};
        sketch_box(sketch, tip, 6, INK_CARD, INK_EDGE);
        sketch_line(sketch, tip, centred(INK_TEXT, 1),
                    playhead_clock(deck_seconds_at(deck, deck->pointer_x)).text);
    }
}

static void draw_words(const Deck *deck, float alpha) {
    const Playhead *playhead = &deck->playhead;
    Area area = deck_area(deck, DECK_PLAY);
    area = (Area){area.x + PLAY_WIDTH + PADDING, area.y, CLOCK_WIDTH, ROW};
    sketch_format(&deck->sketch, area, sketch_plain(13, sketch_faded(INK_TEXT, alpha)), "%s / %s",
                  playhead_clock(playhead->seconds).text, playhead_clock(playhead->length).text);
    area.x += CLOCK_WIDTH;
    area.width = deck_area(deck, DECK_SPEED).x - GAP - area.x;
    const bool is_at_cut = deck->is_cut && playhead_is_at_end(playhead);
    const Pen pen = sketch_plain(11, sketch_faded(is_at_cut ? INK_ACCENT : INK_MUTED, alpha));
    sketch_line(&deck->sketch, area, sketch_aligned(pen, ALIGN_CENTER),
                is_at_cut            ? "The recording was cut short here"
                : deck->camera.roams ? "C returns to the game's camera"
                                     : HINTS);
}

void deck_draw(Deck *deck, const StageParts *parts) {
    deck->sketch = sketch_begin(parts, PAGE);
    const float alpha =
        batch_unit((float)(1 - (deck->idle_seconds - SHOWN_SECONDS) / FADE_SECONDS));
    if (alpha == 0) {
        return;
    }
    sketch_box(&deck->sketch, panel_of(deck), 10, sketch_faded(INK_WELL, 0.88F * alpha),
               sketch_faded(INK_EDGE, alpha));
    draw_track(deck, alpha);
    draw_play(deck, alpha);
    draw_words(deck, alpha);
    sketch_format(&deck->sketch, draw_button(deck, DECK_SPEED, alpha), centred(INK_TEXT, alpha),
                  "%.3g×", deck->playhead.speed);
    const Member *member = company_find(deck->members, deck_player(deck));
    sketch_line(&deck->sketch, sketch_inset(draw_button(deck, DECK_VIEW, alpha), GAP, 0),
                centred(INK_TEXT, alpha), member ? member->name : "Spectator");
}
