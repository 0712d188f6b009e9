// What the tabs hold: the fields of a node or of `state`, and the handlers' times.
#include "client/inspector/parts.h"

enum { ROW_HEIGHT = 22, VALUE_WIDTH = 124, TITLE_HEIGHT = 28, FOOT_HEIGHT = 26, ROWS_MAX = 40 };

static void explain(const Sketch *sketch, Area room, const char *text) {
    sketch_paragraph(sketch, sketch_inset(room, 0, 8), sketch_plain(13, INK_MUTED), text);
}

static void draw_typing(Inspector *inspector, Area cell) {
    Form *form = &inspector->form;
    Tweak *tweak = &inspector->tweak;
    form_field(form, (FormKey){DO_TYPE, 0}, cell,
               (FormField){tweak->text, sizeof tweak->text, "Number", false});
    form_focus(form, &form->items[form->count - 1]);
    if (tweak->is_fresh) {
        editor_place(&form->editor, 0, false);
        editor_place(&form->editor, strlen(tweak->text), true);
        tweak->is_fresh = false;
    }
}

// The end of a long path tells it from its neighbours, so it is the start that gives way.
static void draw_path(const Sketch *sketch, Area area, const char *path) {
    const bool is_data = strncmp(path, "data", 4) == 0 || strncmp(path, "state", 5) == 0;
    const bool is_body = strncmp(path, "body", 4) == 0;
    const Pen pen = sketch_plain(13, is_data ? INK_GOOD : is_body ? 0x6CB2FFFF : INK_MUTED);
    const char *rest = strncmp(path, "state.", 6) == 0 ? path + 6 : path;
    bool is_cut = false;
    while (sketch_width(sketch, pen, rest, strlen(rest)) > area.width - (is_cut ? 14.0F : 0) &&
           strchr(rest, '.')) {
        rest = strchr(rest, '.') + 1;
        is_cut = true;
    }
    sketch_format(sketch, area, pen, "%s%s", is_cut ? "…" : "", rest);
}

static void draw_field(Inspector *inspector, const InspectField *field, uint32_t index, Area row) {
    Form *form = &inspector->form;
    const Tweak *tweak = &inspector->tweak;
    const Area cell = {row.x + row.width - VALUE_WIDTH, row.y + 1, VALUE_WIDTH, row.height - 2};
    const Area inside = sketch_inset(cell, 8, 0);
    const bool is_tweaked = strcmp(field->path, tweak->field.path) == 0;
    draw_path(&form->sketch, (Area){row.x, row.y, row.width - VALUE_WIDTH - 4, row.height},
              field->path);
    if (field->kind == INSPECT_FIELD_TEXT) {
        sketch_line(&form->sketch, inside, sketch_plain(13, INK_MUTED), field->text);
    } else if (is_tweaked && tweak->is_typing) {
        draw_typing(inspector, cell);
    } else if (is_tweaked && tweak->press.has_moved) {
        form_row(form, (FormKey){DO_FIELD, index}, cell, field->path, true);
        sketch_format(&form->sketch, inside, sketch_bold(13, INK_ACCENT), "%.10g",
                      tweak_scrubbed(tweak));
    } else {
        form_row(form, (FormKey){DO_FIELD, index}, cell, field->path, false);
        sketch_line(&form->sketch, inside, sketch_plain(13, INK_TEXT), field->text);
    }
}

static void draw_title(Inspector *inspector, const InspectFields *fields, Area row) {
    Form *form = &inspector->form;
    if (fields->node == INSPECT_STATE) {
        sketch_line(&form->sketch, row, sketch_bold(14, INK_TEXT), "state");
        return;
    }
    sketch_format(&form->sketch, row, sketch_bold(14, INK_TEXT), "Node %u", fields->node);
    if (inspector->selection.parent) {
        const Area button = {row.x + row.width - 70, row.y + 2, 70, row.height - 6};
        form_row(form, (FormKey){DO_PARENT, 0}, button, "Parent", false);
        sketch_line(&form->sketch, button, sketch_aligned(sketch_bold(13, INK_MUTED), ALIGN_CENTER),
                    "Parent");
    }
}

static void draw_rows(Inspector *inspector, const InspectFields *fields, Area room) {
    Form *form = &inspector->form;
    const Area foot = {room.x + room.width - 130, room.y + room.height - 22, 130, 22};
    const uint32_t per_page =
        (uint32_t)SDL_clamp((room.height - FOOT_HEIGHT) / ROW_HEIGHT, 1, ROWS_MAX);
    const uint32_t first = form_pager(form, foot, &inspector->pager, fields->count, per_page);
    for (uint32_t i = first; i < fields->count && i < first + per_page; i++) {
        draw_field(
            inspector, &fields->items[i], i,
            (Area){room.x, room.y + (float)((i - first) * ROW_HEIGHT), room.width, ROW_HEIGHT});
    }
    if (fields->is_cut) {
        sketch_format(&form->sketch, (Area){room.x, foot.y, room.width - foot.width, foot.height},
                      sketch_plain(12, INK_FAINT), "Some are left out");
    }
}

void listing_draw_fields(Inspector *inspector, Area room) {
    const Sketch *sketch = &inspector->form.sketch;
    const InspectFields *fields = inspector_fields(inspector);
    if (inspector->tab == TAB_NODE && !inspector->selection.node) {
        explain(sketch, room,
                "Click a node to see its fields, and again for the one beneath it. Drag it to "
                "move it.\n\nClick a number to type another, or drag it sideways.\n\n"
                "Ctrl+click goes to the game.\n\n"
                "F12 pauses, F10 steps, F5 restarts and F9 closes this panel.");
    } else if (fields && !fields->exists) {
        explain(sketch, room, "This node has been removed.");
    } else if (fields && fields->count == 0) {
        explain(sketch, room, "The rules have put nothing in state yet.");
    } else if (fields) {
        draw_title(inspector, fields, (Area){room.x, room.y, room.width, TITLE_HEIGHT});
        draw_rows(inspector, fields,
                  (Area){room.x, room.y + TITLE_HEIGHT, room.width, room.height - TITLE_HEIGHT});
    }
    if (inspector->tweak.is_typing && !form_is_typing(&inspector->form)) {
        inspector->tweak = (Tweak){0}; // Its field has gone, and must not keep the keys.
    }
}

static void draw_columns(const Sketch *sketch, Area row, Pen pen, const char *const texts[4]) {
    enum { COLUMN = 50 };
    sketch_line(sketch, (Area){row.x + 4, row.y, row.width - 3 * COLUMN - 4, row.height}, pen,
                texts[0]);
    for (int i = 1; i < 4; i++) {
        const Area cell = {row.x + row.width - (float)((4 - i) * COLUMN), row.y, COLUMN - 4,
                           row.height};
        sketch_line(sketch, cell, sketch_aligned(pen, ALIGN_RIGHT), texts[i]);
    }
}

void listing_draw_times(const Inspector *inspector, Area room) {
    const Sketch *sketch = &inspector->form.sketch;
    const InspectTimes *times = &inspector->view.times;
    if (times->count == 0) {
        explain(sketch, room, "No handler has run lately.");
        return;
    }
    float total = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        total += times->items[i].mean_ms;
    }
    Area row = {room.x, room.y, room.width, TITLE_HEIGHT};
    sketch_format(sketch, row, sketch_bold(14, INK_TEXT), "Handlers take %.3f ms a tick",
                  (double)total);
    row = (Area){room.x, room.y + TITLE_HEIGHT, room.width, ROW_HEIGHT};
    draw_columns(sketch, row, sketch_plain(12, INK_FAINT),
                 (const char *const[]){"Handler", "Calls", "ms", "Worst"});
    for (uint32_t i = 0; i < times->count; i++) {
        const InspectTime *time = &times->items[i];
        char calls[16], mean[16], worst[16];
        snprintf(calls, sizeof calls, "%.*f", time->calls < 10 ? 2 : 0, (double)time->calls);
        snprintf(mean, sizeof mean, "%.3f", (double)time->mean_ms);
        snprintf(worst, sizeof worst, "%.3f", (double)time->worst_ms);
        row.y += ROW_HEIGHT;
        const float share = batch_unit(time->mean_ms / fmaxf(total, 1e-6F));
        sketch_fill(sketch, (Area){row.x, row.y + 1, row.width * share, row.height - 2}, INK_LIT);
        draw_columns(sketch, row, sketch_plain(13, INK_TEXT),
                     (const char *const[]){time->name, calls, mean, worst});
    }
}
