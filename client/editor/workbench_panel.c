// The editor's panel: its buttons, pages, messages and questions.
#include "client/editor/workbench_parts.h"
#include "shared/content/emitter_format.h"

enum { MARGIN = 16, GAP = 6, BUTTON_HEIGHT = 28, TABS_ACROSS = 4, FOOT_HEIGHT = 72 };

static const uint32_t INK_ON_ACCENT = 0x231700FF;

void workbench_declare(Workbench *bench, Spot spot) {
    REQUIRE(bench->spot_count < SPOTS_MAX);
    bench->spots[bench->spot_count++] = spot;
}

bool workbench_is_lit(const Workbench *bench, Area area) {
    return sketch_holds(area, bench->held.kind ? bench->held_at : bench->mouse);
}

void workbench_button(Workbench *bench, Spot spot, const char *label, bool is_enabled,
                      bool is_primary) {
    const uint32_t plain = is_enabled && workbench_is_lit(bench, spot.area) ? INK_LIT : INK_RAISED;
    const uint32_t ink = is_primary ? INK_ON_ACCENT : is_enabled ? INK_TEXT : INK_FAINT;
    sketch_box(&bench->sketch, spot.area, 6, is_primary ? INK_ACCENT : plain, 0);
    sketch_line(&bench->sketch, spot.area, sketch_aligned(sketch_bold(13, ink), ALIGN_CENTER),
                label);
    if (is_enabled) {
        workbench_declare(bench, spot);
    }
}

static float draw_head(Workbench *bench, Area room) {
    enum { WIDTH = 58 };
    const History *history = &bench->history;
    const bool has_changes = workbench_has_changes(bench);
    Area area = {room.x + room.width - 3 * WIDTH - 2 * GAP, room.y, WIDTH, BUTTON_HEIGHT};
    sketch_format(&bench->sketch, (Area){room.x, room.y, area.x - room.x - GAP, BUTTON_HEIGHT},
                  sketch_bold(16, INK_TEXT), "%s%s", has_changes ? "• " : "",
                  emitter_last_part(bench->path.text));
    workbench_button(bench, (Spot){SPOT_UNDO, .area = area}, "Undo",
                     history->present > history->oldest, false);
    area.x += WIDTH + GAP;
    workbench_button(bench, (Spot){SPOT_REDO, .area = area}, "Redo",
                     history->present < history->newest, false);
    area.x += WIDTH + GAP;
    workbench_button(bench, (Spot){SPOT_SAVE, .area = area}, "Save", true, has_changes);
    area.width = (room.width + GAP) / TABS_ACROSS - GAP;
    for (uint32_t page = 0; page < PAGE_COUNT; page++) {
        const uint32_t line = 1 + page / TABS_ACROSS;
        area.x = room.x + (float)(page % TABS_ACROSS) * (area.width + GAP);
        area.y = room.y + GAP + (float)line * (BUTTON_HEIGHT + GAP);
        workbench_button(bench, (Spot){SPOT_PAGE, {.index = page}, area}, CONTROLS_PAGE_NAMES[page],
                         true, page == bench->page);
    }
    return area.y + BUTTON_HEIGHT + MARGIN;
}

static void draw_hint(const Workbench *bench, Area room) {
    const Control *control =
        (bench->held.kind ? bench->held : workbench_spot_at(bench, bench->mouse)).dial.control;
    const Area area = {room.x, room.y + room.height - FOOT_HEIGHT + MARGIN, room.width, 0};
    sketch_fill(&bench->sketch, (Area){area.x, area.y - 10, area.width, 1}, INK_EDGE);
    sketch_paragraph(&bench->sketch, area, sketch_plain(13, control ? INK_TEXT : INK_MUTED),
                     control ? control->hint
                             : "Drag a number, with Shift for fine steps, or click it to type. A "
                               "right click resets a key, or removes a keyframe.");
}

static void draw_over_preview(const Workbench *bench, uint32_t particles) {
    const Sketch *sketch = &bench->sketch;
    const Area whole = sketch->whole;
    const Area foot = {whole.x, whole.y + whole.height - 28, whole.width - PANEL_WIDTH, 28};
    const Pen pen = sketch_plain(12, INK_MUTED);
    sketch_fill(sketch, foot, sketch_faded(INK_WELL, 0.85F));
    sketch_line(sketch, sketch_inset(foot, 12, 0), pen,
                "Drag: move it  ·  Right drag: pan  ·  Wheel: zoom  ·  F: fit  ·  B: ground  ·  "
                "Space: pause");
    sketch_format(sketch, sketch_inset(foot, 12, 0), sketch_aligned(pen, ALIGN_RIGHT), "%u alive",
                  particles);
    if (bench->notice.message[0]) {
        const Pen notice = sketch_plain(14, bench->is_trouble ? INK_BAD : INK_GOOD);
        const Area text = {whole.x + 28, whole.y + 24, foot.width - 56, 0};
        const float height = sketch_height(sketch, text.width, notice, bench->notice.message);
        sketch_box(sketch, (Area){text.x - 12, text.y - 10, text.width + 24, height + 20}, 8,
                   INK_CARD, INK_EDGE);
        sketch_paragraph(sketch, text, notice, bench->notice.message);
    }
}

static void draw_question(Workbench *bench) {
    static const struct {
        const char *title, *text, *labels[3];
        SpotKind kinds[3];
    } questions[] = {
        [ASKING_QUIT] = {"Save before quitting?",
                         "Your changes are not in the file yet.",
                         {"Cancel", "Discard", "Save"},
                         {SPOT_CANCEL, SPOT_DISCARD, SPOT_SAVE}},
        [ASKING_CONFLICT] = {"The file has changed on disk",
                             "Overwriting keeps that version as the backup. After loading it, Undo "
                             "brings yours back.",
                             {"Cancel", "Load it", "Overwrite"},
                             {SPOT_CANCEL, SPOT_LOAD, SPOT_OVERWRITE}},
    };
    const Sketch *sketch = &bench->sketch;
    const Vec2 middle = sketch_middle(sketch->whole);
    const Area card = {middle.x - 210, middle.y - 85, 420, 170}, room = sketch_inset(card, 24, 20);
    bench->spot_count = 0;
    sketch_fill(sketch, sketch->whole, 0x000000A0);
    sketch_box(sketch, card, 12, INK_CARD, INK_EDGE);
    sketch_paragraph(sketch, room, sketch_bold(18, INK_TEXT), questions[bench->asking].title);
    sketch_paragraph(sketch, (Area){room.x, room.y + 36, room.width, 0},
                     sketch_plain(14, INK_MUTED), questions[bench->asking].text);
    for (int i = 0; i < 3; i++) {
        const Area area = {room.x + (float)i * 127, room.y + room.height - 34, 118, 34};
        workbench_button(bench, (Spot){questions[bench->asking].kinds[i], .area = area},
                         questions[bench->asking].labels[i], true, i == 2);
    }
}

void workbench_draw(void *context, const StageParts *parts) {
    Workbench *bench = context;
    bench->sketch = sketch_begin(parts, (Vec2){WORKBENCH_WIDTH, WORKBENCH_HEIGHT});
    const Area whole = bench->sketch.whole;
    bench->panel = (Area){whole.x + whole.width - PANEL_WIDTH, whole.y, PANEL_WIDTH, whole.height};
    bench->spot_count = 0;
    showing_set_panel(bench->showing,
                      (ShowingPanel){workbench_draw, bench, PANEL_WIDTH / whole.width});
    sketch_fill(&bench->sketch, bench->panel, INK_CARD);
    const Area room = sketch_inset(bench->panel, MARGIN, MARGIN);
    Area row = {room.x, draw_head(bench, room), room.width, 0};
    for (const Control *control = CONTROLS; control < CONTROLS + EMITTER_KEY_COUNT; control++) {
        if (control->page == bench->page) {
            row.y += workbench_draw_control(bench, control, row);
        }
    }
    draw_hint(bench, room);
    draw_over_preview(bench, parts->stats.particles);
    if (bench->asking) {
        draw_question(bench);
    }
}
