// How each kind of key is drawn in the editor's panel.
#include "client/editor/workbench_parts.h"

enum { CELL = 25, ROW = 29, GAP = 4, LABEL_WIDTH = 212, HANDLE = 8, SLICE = 2 };

// Of `count` equal cells to the right of the label.
static Area cell_of(Area row, uint32_t index, uint32_t count) {
    const float pitch = (row.width - LABEL_WIDTH + GAP) / (float)count;
    return (Area){row.x + LABEL_WIDTH + (float)index * pitch, row.y, pitch - GAP, CELL};
}

static void draw_label(const Workbench *bench, Area row, const char *text, uint32_t ink) {
    sketch_line(&bench->sketch, (Area){row.x, row.y, LABEL_WIDTH - GAP, CELL},
                sketch_plain(13, ink), text);
}

static void draw_typing(const Workbench *bench, Area area) {
    const Sketch *sketch = &bench->sketch;
    const Editor *editor = &bench->editor;
    const Pen pen = sketch_plain(13, INK_TEXT);
    const Area room = sketch_inset(area, 6, 4);
    size_t first = 0;
    while (first < editor->caret &&
           sketch_width(sketch, pen, editor->text + first, editor->caret - first) > room.width) {
        first = editor_step(editor->text, first, true);
    }
    const char *shown = editor->text + first;
    const float left =
        sketch_width(sketch, pen, shown, SDL_max(editor_selection_start(editor), first) - first);
    const float right =
        fminf(sketch_width(sketch, pen, shown, editor_selection_end(editor) - first), room.width);
    sketch_box(sketch, area, 5, INK_WELL, INK_ACCENT);
    sketch_fill(sketch, (Area){room.x + left, room.y, fmaxf(right - left, 1.5F), room.height},
                sketch_faded(INK_ACCENT, editor->caret == editor->anchor ? 1 : 0.35F));
    sketch_line(sketch, room, pen, shown);
}

static void draw_value(Workbench *bench, Dial dial, Area area) {
    const Sketch *sketch = &bench->sketch;
    const Recipe *recipe = workbench_recipe(bench);
    workbench_declare(bench, (Spot){SPOT_VALUE, dial, area});
    if (workbench_same_dial(dial, bench->typing)) {
        draw_typing(bench, area);
        return;
    }
    char text[DIAL_TEXT_BYTES];
    dial_text(recipe, dial, text);
    sketch_box(sketch, area, 5, INK_WELL, workbench_is_lit(bench, area) ? INK_FAINT : INK_EDGE);
    if (text[0] && dial.part != DIAL_WORD) {
        const double number = dial_number(recipe, dial);
        Area bar = sketch_inset(area, 2, 2);
        bar.width *=
            batch_unit((float)fabs(number) / (dial.part == DIAL_TIME ? 1 : dial.control->reach));
        sketch_box(sketch, bar, 3, number < 0 ? 0x4A2538FF : INK_LIT, 0);
        snprintf(text, sizeof text, fabs(number) < 1000 ? "%.4g" : "%.0f", number);
    }
    sketch_line(sketch, sketch_inset(area, 2, 0),
                sketch_aligned(sketch_plain(13, text[0] ? INK_TEXT : INK_FAINT), ALIGN_CENTER),
                text[0] ? text : "none");
}

static void draw_slider(Workbench *bench, Dial dial, Area area) {
    const Recipe *recipe = workbench_recipe(bench);
    const uint32_t shift = 24 - 8 * dial.part,
                   others = dial_color(recipe, dial) & ~(0xFFU << shift);
    const float strength = dial_is_set(recipe, dial) ? 1 : 0.2F,
                width = 4; // Whole points leave no seams.
    const uint32_t shades = (uint32_t)roundf(area.width / width);
    for (uint32_t i = 0; i < shades; i++) {
        sketch_fill(&bench->sketch, (Area){area.x + (float)i * width, area.y + 6, width, 12},
                    sketch_faded(others | (i * 255 / (shades - 1)) << shift, strength));
    }
    if (dial_is_set(recipe, dial)) {
        const float x = area.x + area.width * (float)dial_number(recipe, dial);
        sketch_box(&bench->sketch, (Area){x - 3, area.y + 2, 7, 20}, 3, INK_TEXT, INK_WELL);
    }
    workbench_declare(bench, (Spot){SPOT_SLIDER, dial, area});
}

static float draw_color(Workbench *bench, Dial dial, Area row) {
    const Recipe *recipe = workbench_recipe(bench);
    sketch_box(&bench->sketch, cell_of(row, 0, 2), 5,
               dial_is_set(recipe, dial) ? dial_color(recipe, dial) : INK_CARD, INK_EDGE);
    draw_value(bench, (Dial){dial.control, DIAL_WORD, dial.index}, cell_of(row, 1, 2));
    const float pitch = (row.width + 12) / 3;
    for (dial.part = 0; dial.part < 3; dial.part++) {
        draw_slider(bench, dial,
                    (Area){row.x + (float)dial.part * pitch, row.y + ROW - 2, pitch - 12, CELL});
    }
    return 2 * ROW - 2;
}

// Which one is chosen, with buttons to choose another, and to add and remove.
static void draw_chooser(Workbench *bench, Dial dial, Area row) {
    const uint32_t count = dial_count(workbench_recipe(bench), dial);
    Dial before = dial, after = dial;
    before.index--;
    after.index++;
    workbench_button(bench, (Spot){SPOT_PICK, before, cell_of(row, 0, 4)}, "‹", dial.index > 0,
                     false);
    workbench_button(bench, (Spot){SPOT_PICK, after, cell_of(row, 1, 4)}, "›", after.index < count,
                     false);
    workbench_button(bench, (Spot){SPOT_ADD, dial, cell_of(row, 2, 4)}, "+",
                     dial_has_room(workbench_recipe(bench), dial), false);
    workbench_button(bench, (Spot){SPOT_REMOVE, dial, cell_of(row, 3, 4)}, "−", count > 0, false);
}

static Dial chosen_of(Workbench *bench, const Control *control) {
    const uint32_t count = dial_count(workbench_recipe(bench), (Dial){.control = control});
    uint32_t *chosen = &bench->chosen[control - CONTROLS];
    *chosen = count ? SDL_min(*chosen, count - 1) : 0;
    return (Dial){control, 0, *chosen};
}

static void draw_place(const Workbench *bench, Dial dial, Area row, const char *noun) {
    char text[64];
    snprintf(text, sizeof text, "    %s %u of %u", noun, dial.index + 1,
             dial_count(workbench_recipe(bench), dial));
    draw_label(bench, row, text, INK_MUTED);
}

static float draw_frames(Workbench *bench, Dial dial, Area row) {
    dial.part = DIAL_WORD;
    draw_value(bench, dial, cell_of(row, 0, 1));
    if (dial_count(workbench_recipe(bench), dial) == 0) {
        return ROW;
    }
    row.y += ROW;
    draw_place(bench, dial, row, "frame");
    draw_chooser(bench, dial, row);
    return 2 * ROW;
}

static void draw_curve(const Workbench *bench, Dial dial) {
    const Area graph = bench->graph;
    const EmitterSequence *sequence = dial_sequence(workbench_recipe(bench), dial);
    for (int x = 0; x < (int)graph.width; x += SLICE) {
        float value[3];
        dial_sample(sequence, (float)x / graph.width, value);
        Area slice = {graph.x + (float)x, graph.y, SLICE, graph.height};
        uint32_t color = sketch_faded(INK_ACCENT, 0.3F);
        if (dial_is_color(dial)) {
            color = (uint32_t)(value[0] * 255) << 24 | (uint32_t)(value[1] * 255) << 16 |
                    (uint32_t)(value[2] * 255) << 8 | 0xFF;
        } else {
            slice.height *= batch_unit(value[0] / bench->graph_top);
            slice.y += graph.height - slice.height;
            sketch_fill(&bench->sketch, (Area){slice.x, slice.y - 1, SLICE, 2}, INK_ACCENT);
        }
        sketch_fill(&bench->sketch, slice, color);
    }
}

static void draw_graph(Workbench *bench, Dial dial, Area area) {
    const Sketch *sketch = &bench->sketch;
    const EmitterSequence *sequence = dial_sequence(workbench_recipe(bench), dial);
    const Area graph = bench->graph = sketch_inset(area, HANDLE + 2, HANDLE + 2);
    sketch_box(sketch, area, 6, INK_WELL, INK_EDGE);
    workbench_declare(bench, (Spot){SPOT_GRAPH, dial, area});
    if (bench->held.kind != SPOT_KEYFRAME) {
        bench->graph_top = dial.control->reach;
        for (uint32_t i = 0; i < sequence->count; i++) {
            bench->graph_top = fmaxf(bench->graph_top, ceilf(sequence->values[i][0]));
        }
    }
    if (sequence->count == 0) {
        sketch_line(sketch, area, sketch_aligned(sketch_plain(13, INK_FAINT), ALIGN_CENTER),
                    "Click to add a keyframe");
        return;
    }
    draw_curve(bench, dial);
    for (uint32_t i = 0; i < sequence->count; i++) {
        const Dial keyframe = {dial.control, 0, i};
        const float part =
            dial_is_color(dial) ? 0.5F : batch_unit(sequence->values[i][0] / bench->graph_top);
        const Vec2 at = {graph.x + graph.width * sequence->times[i],
                         graph.y + graph.height * (1 - part)};
        sketch_disc(sketch, at, HANDLE, INK_WELL);
        sketch_disc(sketch, at, HANDLE - 2, i == dial.index ? INK_TEXT : INK_FAINT);
        workbench_declare(bench, (Spot){SPOT_KEYFRAME,
                                        keyframe,
                                        {at.x - HANDLE, at.y - HANDLE, 2 * HANDLE, 2 * HANDLE}});
    }
}

static float draw_sequence(Workbench *bench, Dial dial, Area row) {
    const float top = row.y, height = dial_is_color(dial) ? 52 : 170;
    draw_chooser(bench, dial, row);
    draw_graph(bench, dial, (Area){row.x, row.y + ROW, row.width, height});
    row.y += ROW + height + GAP;
    if (dial_count(workbench_recipe(bench), dial) == 0) {
        return row.y - top;
    }
    draw_place(bench, dial, row, "time of keyframe");
    draw_value(bench, (Dial){dial.control, DIAL_TIME, dial.index}, cell_of(row, 0, 1));
    row.y += ROW;
    draw_label(bench, row, "    its value", INK_MUTED);
    if (dial_is_color(dial)) {
        return row.y - top + draw_color(bench, dial, row);
    }
    draw_value(bench, dial, cell_of(row, 0, 1));
    return row.y - top + ROW;
}

float workbench_draw_control(Workbench *bench, const Control *control, Area row) {
    const EmitterKey *key = controls_key(control);
    Dial dial = {.control = control};
    char text[DIAL_TEXT_BYTES];
    draw_label(bench, row, key->name,
               dial_is_default(workbench_recipe(bench), dial) ? INK_MUTED : INK_TEXT);
    switch (key->kind) {
    case KEY_NUMBERS:
    case KEY_WHOLE:
        for (const uint32_t count = SDL_max(key->width, 1); dial.part < count; dial.part++) {
            draw_value(bench, dial, cell_of(row, dial.part, count));
        }
        break;
    case KEY_BLEND:
    case KEY_TARGET:
        dial_text(workbench_recipe(bench), dial, text);
        workbench_button(bench, (Spot){SPOT_CHOICE, dial, cell_of(row, 0, 1)}, text, true, false);
        break;
    case KEY_COLOR:
        return draw_color(bench, dial, row);
    case KEY_FRAMES:
        return draw_frames(bench, chosen_of(bench, control), row);
    case KEY_SEQUENCE:
        return draw_sequence(bench, chosen_of(bench, control), row);
    }
    return ROW;
}
