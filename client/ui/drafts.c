// The player's own values, which are shown until the server has answered them. Going by the server
// at once would pull a knob back, or lose letters, for as long as the round trip takes.
#include "client/ui/parts.h"

#define PATIENCE_SECONDS 2.0 // The server does not answer what it drops.

const Draft *drafts_find(const Ui *ui, uint32_t node) {
    for (const Draft *draft = ui->drafts; node && draft < ui->drafts + DRAFTS_MAX; draft++) {
        if (draft->gesture.node == node) {
            return draft;
        }
    }
    return NULL;
}

static void report(Ui *ui, Draft *draft) {
    draft->gesture.stamp = ui->player << 16 | ++ui->changes;
    draft->is_unsent = false;
    draft->expires = ui->now + PATIENCE_SECONDS;
    ui->next_report = fmax(ui->next_report, ui->now) + 1.0 / UI_REPORTS_PER_SECOND;
    ui->options.send(ui->options.context, &draft->gesture);
}

void drafts_flush(Ui *ui) {
    for (Draft *draft = ui->drafts; draft < ui->drafts + DRAFTS_MAX; draft++) {
        if (draft->is_unsent) {
            report(ui, draft);
        }
    }
}

// Takes the node's own place, or else a free one, or else the oldest.
static Draft *begin(Ui *ui, GestureKind kind, uint32_t node) {
    Draft *chosen = ui->drafts;
    for (Draft *draft = ui->drafts; draft < ui->drafts + DRAFTS_MAX; draft++) {
        if (chosen->gesture.node != node &&
            (draft->gesture.node == node || draft->expires < chosen->expires)) {
            chosen = draft;
        }
    }
    if (chosen->is_unsent && chosen->gesture.node != node) {
        report(ui, chosen);
    }
    *chosen = (Draft){{.kind = kind, .node = node}, true, ui->now + PATIENCE_SECONDS};
    return chosen;
}

void drafts_slide(Ui *ui, const Shown *slider, double number) {
    number = widget_snap(&slider->widget, number);
    if (number != slider->widget.number) {
        begin(ui, GESTURE_SLIDE, slider->id)->gesture.number = number;
    }
}

void drafts_edit(Ui *ui, const Shown *field) {
    ui->blink_start = ui->now;
    if (strcmp(ui->editor.text, field->widget.text) != 0) {
        Draft *draft = begin(ui, GESTURE_EDIT, field->id);
        memcpy(draft->gesture.text, ui->editor.text, sizeof draft->gesture.text);
    }
}

void drafts_submit(Ui *ui, const Shown *field) {
    Draft *draft = begin(ui, GESTURE_SUBMIT, field->id);
    memcpy(draft->gesture.text, ui->editor.text, sizeof draft->gesture.text);
    draft->is_unsent = false; // It goes after the others, so that its handler sees them.
    drafts_flush(ui);
    report(ui, draft);
}

static bool is_settled(Ui *ui, const Draft *draft) {
    Shown shown;
    const uint32_t node = draft->gesture.node;
    return !shown_find(ui, node, &shown) ||
           (!pointer_grip_on(ui, node) &&
            (shown.widget.stamp == draft->gesture.stamp || ui->now >= draft->expires));
}

void drafts_update(Ui *ui) {
    if (ui->now >= ui->next_report) {
        drafts_flush(ui);
    }
    for (Draft *draft = ui->drafts; draft < ui->drafts + DRAFTS_MAX; draft++) {
        if (draft->gesture.node && !draft->is_unsent && is_settled(ui, draft)) {
            *draft = (Draft){0};
        }
    }
}
