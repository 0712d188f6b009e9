// The panel itself: its controls, its tabs and its last remark.
#include "client/inspector/parts.h"

enum { WIDTH = 296, MARGIN = 8, PADDING = 12, GAP = 6, BUTTON_HEIGHT = 28, BADGE_WIDTH = 420 };
enum { NOTE_RISE = 72 };

static Area take_top(Area *room, float height) {
    const Area taken = {room->x, room->y, room->width, height};
    room->y += height + GAP;
    room->height -= height + GAP;
    return taken;
}

static Area column(Area row, uint32_t index, uint32_t count) {
    const float pitch = (row.width + GAP) / (float)count;
    return (Area){row.x + pitch * (float)index, row.y, pitch - GAP, row.height};
}

static void choice(Form *form, FormKey key, Area area, const char *label, bool is_chosen) {
    form_row(form, key, area, label, is_chosen);
    sketch_line(&form->sketch, area,
                sketch_aligned(sketch_bold(13, is_chosen ? INK_ACCENT : INK_MUTED), ALIGN_CENTER),
                label);
}

static void draw_heading(Inspector *inspector, Area row) {
    Form *form = &inspector->form;
    sketch_line(&form->sketch, row, sketch_bold(17, INK_TEXT), "Inspector");
    Area corner = {row.x + row.width - row.height, row.y, row.height, row.height};
    choice(form, (FormKey){DO_CLOSE, 0}, corner, "×", false);
    corner.x -= row.height + GAP;
    choice(form, (FormKey){DO_SWAP_SIDE, 0}, corner, inspector->is_on_left ? "»" : "«", false);
}

static void draw_transport(Inspector *inspector, Area *room) {
    static const char *const speeds[SPEED_CHOICES] = {"Full", "1/2", "1/4", "1/8"};
    Form *form = &inspector->form;
    const InspectStatus *status = &inspector->view.status;
    Area row = take_top(room, 16);
    sketch_format(&form->sketch, row, sketch_plain(12, INK_MUTED), "Tick %u · %u nodes",
                  status->tick, status->nodes);
    sketch_line(
        &form->sketch, row,
        sketch_aligned(sketch_bold(12, status->paused ? INK_ACCENT : INK_GOOD), ALIGN_RIGHT),
        status->paused ? "Paused" : "Running");

    row = take_top(room, BUTTON_HEIGHT);
    form_button(form, (FormKey){DO_PAUSE, 0}, column(row, 0, 3),
                status->paused ? "Resume" : "Pause", status->paused ? LOOK_PRIMARY : LOOK_PLAIN);
    form_button(form, (FormKey){DO_STEP, 0}, column(row, 1, 3), "Step", LOOK_PLAIN);
    form_button(form, (FormKey){DO_RESTART, 0}, column(row, 2, 3), "Restart", LOOK_DANGER);

    row = take_top(room, 22);
    sketch_line(&form->sketch, row, sketch_plain(13, INK_MUTED), "Speed");
    for (uint32_t i = 0; i < SPEED_CHOICES; i++) {
        choice(form, (FormKey){DO_SPEED, i}, column(row, i + 1, SPEED_CHOICES + 1), speeds[i],
               status->speed == ldexpf(1, -(int)i));
    }
}

static void draw_saves(Inspector *inspector, Area row) {
    Form *form = &inspector->form;
    const bool is_filled = inspector->view.status.slots >> inspector->slot & 1;
    char label[24];
    snprintf(label, sizeof label, "Slot %u ›", inspector->slot);
    choice(form, (FormKey){DO_NEXT_SLOT, 0}, column(row, 0, 3), label, false);
    form_button(form, (FormKey){DO_SAVE, 0}, column(row, 1, 3), "Save", LOOK_PLAIN);
    form_button(form, (FormKey){DO_LOAD, 0}, column(row, 2, 3), "Load",
                is_filled ? LOOK_PLAIN : LOOK_DISABLED);
}

static bool has_remark(const Inspector *inspector) {
    return inspector->remark[0] && inspector->now < inspector->remark_until;
}

static Pen remark_pen(const Inspector *inspector) {
    return sketch_plain(13, inspector->remark_is_bad ? INK_BAD : INK_GOOD);
}

static void draw_badge(const Sketch *sketch, Area area, Pen pen, const char *text) {
    sketch_box(sketch, area, 8, INK_WELL, INK_EDGE);
    sketch_paragraph(sketch, (Area){area.x + PADDING, area.y + MARGIN, area.width - 2 * PADDING, 0},
                     sketch_aligned(pen, ALIGN_CENTER), text);
}

// In the middle of `span`, above the badge that tells every player of a pause.
static void draw_note(const Sketch *sketch, Area span, Pen pen, const char *text) {
    const float width =
        fminf(sketch_width(sketch, pen, text, strlen(text)) + 2 * PADDING + 4, BADGE_WIDTH);
    const float height = sketch_height(sketch, width - 2 * PADDING, pen, text) + 2 * MARGIN;
    draw_badge(sketch,
               (Area){sketch_middle(span).x - width / 2, span.y + span.height - height - NOTE_RISE,
                      width, height},
               pen, text);
}

static void draw_tabs(Inspector *inspector, Area room) {
    static const char *const names[TAB_COUNT] = {"Node", "State", "Time"};
    Form *form = &inspector->form;
    sketch_fill(&form->sketch, sketch_inset(take_top(&room, 5), -PADDING + 1, 2), INK_EDGE);
    const Area row = take_top(&room, 24);
    for (uint32_t i = 0; i < TAB_COUNT; i++) {
        choice(form, (FormKey){DO_TAB, i}, column(row, i, TAB_COUNT), names[i],
               inspector->tab == i);
    }
    if (inspector->tab == TAB_TIME) {
        listing_draw_times(inspector, room);
    } else {
        listing_draw_fields(inspector, room);
    }
}

void dock_draw(Inspector *inspector) {
    const Sketch *sketch = &inspector->form.sketch;
    const Area whole = sketch->whole;
    const bool is_allowed = inspector->view.status.allowed;
    inspector->area =
        (Area){inspector->is_on_left ? whole.x + MARGIN : whole.x + whole.width - WIDTH - MARGIN,
               whole.y + MARGIN, WIDTH, is_allowed ? whole.height - 2 * MARGIN : 130};
    sketch_box(sketch, inspector->area, 10, INK_CARD, INK_EDGE);
    Area room = sketch_inset(inspector->area, PADDING, PADDING);
    draw_heading(inspector, take_top(&room, 22));
    if (!is_allowed) {
        sketch_paragraph(sketch, room, sketch_plain(13, INK_MUTED),
                         inspector->view.status_count
                             ? "Only a match on this computer can be inspected. Start one with "
                               "juggler play, or with juggler-server serve --inspect."
                             : "Asking the server…");
        return;
    }
    draw_transport(inspector, &room);
    draw_saves(inspector, take_top(&room, BUTTON_HEIGHT));
    draw_tabs(inspector, room);
    if (has_remark(inspector)) {
        const Area rest = {whole.x + (inspector->is_on_left ? WIDTH : 0), whole.y,
                           whole.width - WIDTH, whole.height};
        draw_note(sketch, rest, remark_pen(inspector), inspector->remark);
    }
}

void dock_draw_closed(const Inspector *inspector) {
    const Sketch *sketch = &inspector->form.sketch;
    const InspectStatus *status = &inspector->view.status;
    char text[96];
    if (has_remark(inspector)) {
        draw_note(sketch, sketch->whole, remark_pen(inspector), inspector->remark);
    } else if (status->allowed && status->paused) {
        snprintf(text, sizeof text, "Tick %u · F12 resumes · F10 steps", status->tick);
        draw_note(sketch, sketch->whole, sketch_bold(13, INK_ACCENT), text);
    } else if (status->allowed && status->speed > 0 && status->speed < 1) {
        snprintf(text, sizeof text, "1/%.0f speed · Shift+F10 changes it",
                 1 / (double)status->speed);
        draw_note(sketch, sketch->whole, sketch_bold(13, INK_ACCENT), text);
    }
}
