#include "client/program/bulletin.h"

#include "client/panel/sketch.h"
#include "shared/base/utf8.h"

#define TOAST_SECONDS 1.2
#define REMARK_SECONDS 4.0
#define FADE_SECONDS 0.3

enum { MARGIN = 16, PADDING = 18, PANEL_WIDTH_MAX = 860, HEADING_HEIGHT = 44, ROW_HEIGHT = 26 };
enum { LINE_GAP = 3, INDENT = 16 };

static const Vec2 PAGE = {800, 480};

static void show_toast(Bulletin *bulletin, const char *text, double seconds) {
    utf8_copy(bulletin->toast, sizeof bulletin->toast, text);
    bulletin->toast[strcspn(bulletin->toast, "\n")] = '\0';
    bulletin->toast_until = bulletin->now + seconds;
}

void bulletin_toast(Bulletin *bulletin, RebriefCause cause) {
    show_toast(bulletin,
               cause == REBRIEF_RESTARTED ? "Restarted"
               : cause == REBRIEF_LOADED  ? "Loaded"
                                          : "Reloaded",
               TOAST_SECONDS);
}

void bulletin_update(Bulletin *bulletin, const Connection *connection, double now) {
    const Notice *notice = connection_notice(connection);
    const bool is_new = connection_notices(connection) != bulletin->notices;
    bulletin->notices = connection_notices(connection);
    bulletin->now = now;
    bulletin->is_paused = connection_tempo(connection).is_paused;
    if (notice->kind != NOTICE_LOAD_ERROR && notice->kind != NOTICE_RUN_ERROR) {
        bulletin->error.kind = NOTICE_NONE;
    } else if (is_new) {
        bulletin->error = *notice;
        bulletin->is_folded = false;
    }
    if (is_new && notice->kind == NOTICE_REMARK) {
        show_toast(bulletin, notice->text, REMARK_SECONDS);
    }
}

bool bulletin_handle(Bulletin *bulletin, const SDL_Event *event) {
    const bool folds = bulletin->error.kind != NOTICE_NONE && !bulletin->is_folded &&
                       event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE;
    bulletin->is_folded |= folds;
    return folds;
}

// Sets the message, and then its traceback more quietly, for as long as there is room. Gives the
// height that they take.
static float set_text(const Sketch *sketch, Area area, const char *text, bool draws) {
    float used = 0, indent = 0;
    for (bool is_first = true; *text && used + ROW_HEIGHT <= area.height; is_first = false) {
        const size_t size = strcspn(text, "\n");
        char line[NOTICE_TEXT_BYTES];
        snprintf(line, sizeof line, "%.*s", (int)size, text);
        text += size + (text[size] == '\n');

        const Pen pen = is_first ? sketch_plain(17, INK_TEXT) : sketch_plain(14, INK_MUTED);
        const Area room = {area.x + indent, area.y + used, area.width - indent, area.height - used};
        if (draws) {
            sketch_paragraph(sketch, room, pen, line);
        }
        used += sketch_height(sketch, room.width, pen, line) + (is_first ? 3.0F : 1.0F) * LINE_GAP;
        indent = strcmp(line, "stack traceback:") == 0 ? INDENT : indent;
    }
    return fminf(used, area.height);
}

static void draw_heading(const Sketch *sketch, Area row, const Notice *error, uint32_t color) {
    const char *title = error->kind == NOTICE_RUN_ERROR ? "Paused by an error" : "Not reloaded";
    const Pen pen = sketch_bold(17, color);
    sketch_line(sketch, row, pen, title);
    const float taken = sketch_width(sketch, pen, title, strlen(title)) + PADDING;
    const Area rest = {row.x + taken, row.y, row.width - taken, row.height};
    const Pen place = sketch_aligned(sketch_bold(15, INK_TEXT), ALIGN_RIGHT);
    if (error->line > 0) {
        sketch_format(sketch, rest, place, "%s, line %u", error->file, error->line);
    } else {
        sketch_line(sketch, rest, place, error->file);
    }
}

// Gives its top.
static float draw_error(const Bulletin *bulletin, const Sketch *sketch) {
    const Notice *error = &bulletin->error;
    const bool has_stopped = error->kind == NOTICE_RUN_ERROR, is_open = !bulletin->is_folded;
    const uint32_t color = has_stopped ? INK_BAD : INK_ACCENT;
    const Area whole = sketch_inset(sketch->whole, MARGIN, MARGIN);
    const float width = fminf(whole.width, PANEL_WIDTH_MAX), foot = ROW_HEIGHT + PADDING / 2.0F;
    Area text = {.x = sketch_middle(whole).x - width / 2 + PADDING,
                 .width = width - 2 * PADDING,
                 .height = whole.height - HEADING_HEIGHT - foot};
    const float height =
        HEADING_HEIGHT + (is_open ? set_text(sketch, text, error->text, false) + foot : 0);
    const Area card = {text.x - PADDING, whole.y + whole.height - height, width, height};
    if (has_stopped && is_open) {
        sketch_fill(sketch, sketch->whole, sketch_faded(INK_WELL, 0.4F));
    }
    sketch_box(sketch, card, 10, INK_CARD, 0);
    sketch_ring(sketch, card, 10, color);
    draw_heading(sketch, (Area){text.x, card.y, text.width, HEADING_HEIGHT}, error, color);
    if (is_open) {
        text.y = card.y + HEADING_HEIGHT;
        set_text(sketch, text, error->text, true);
        const Area row = {text.x, card.y + height - foot, text.width, ROW_HEIGHT};
        sketch_line(sketch, row, sketch_plain(13, INK_GOOD),
                    has_stopped ? "The match goes on once a fix is saved."
                                : "The game goes on as it was until a fix is saved.");
        sketch_line(sketch, row, sketch_aligned(sketch_plain(13, INK_MUTED), ALIGN_RIGHT),
                    "Escape folds this");
    }
    return card.y;
}

static void draw_pill(const Sketch *sketch, float bottom, const char *text, uint32_t color,
                      float alpha) {
    const Pen pen = sketch_aligned(sketch_bold(13, sketch_faded(color, alpha)), ALIGN_CENTER);
    const float width = fminf(sketch_width(sketch, pen, text, strlen(text)) + 2 * PADDING,
                              sketch->whole.width - 2 * MARGIN);
    const Area pill = {sketch_middle(sketch->whole).x - width / 2, bottom - MARGIN - ROW_HEIGHT,
                       width, ROW_HEIGHT};
    sketch_box(sketch, pill, ROW_HEIGHT / 2.0F, sketch_faded(INK_CARD, alpha),
               sketch_faded(INK_EDGE, alpha));
    sketch_line(sketch, sketch_inset(pill, PADDING / 2.0F, 0), pen, text);
}

void bulletin_draw(const Bulletin *bulletin, const StageParts *parts) {
    const Sketch sketch = sketch_begin(parts, PAGE);
    const bool has_error = bulletin->error.kind != NOTICE_NONE;
    const float bottom =
        has_error ? draw_error(bulletin, &sketch) : sketch.whole.y + sketch.whole.height;
    const double left = bulletin->toast_until - bulletin->now;
    if (left > 0) {
        draw_pill(&sketch, bottom, bulletin->toast, INK_GOOD, (float)(left / FADE_SECONDS));
    } else if (bulletin->is_paused && !has_error) {
        draw_pill(&sketch, bottom, "Paused", INK_ACCENT, 1);
    }
}
