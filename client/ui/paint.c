// How widgets look.
#include "client/draw/figures.h"
#include "client/draw/sprite.h"
#include "client/ui/parts.h"

enum { WHITE = 0xFFFFFF, GREY = 0x596070, TRACK = 0x3A4154, WELL = 0x161A24, LINE_WIDTH = 2 };

#define BLINK_SECONDS 1.1

typedef enum { MOOD_PLAIN, MOOD_HOVER, MOOD_PRESSED, MOOD_DISABLED } Mood;

static uint32_t solid(uint32_t color) {
    return color << 8 | 0xFF;
}

static uint32_t mix(uint32_t from, uint32_t to, uint32_t percent) {
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        color |= ((from >> shift & 0xFF) * (100 - percent) + (to >> shift & 0xFF) * percent) / 100
                 << shift;
    }
    return color;
}

static uint32_t accent_of(const Shown *shown, Mood mood) {
    const uint32_t color = shown->widget.color;
    const uint32_t colors[] = {color, mix(color, WHITE, 20), mix(color, 0, 25), GREY};
    return colors[mood];
}

static Mood mood_of(const Ui *ui, const Shown *shown) {
    const Grip *grip = pointer_grip_on(ui, shown->id);
    if (shown->widget.disabled) {
        return MOOD_DISABLED;
    }
    if ((grip && grip->is_inside) || ui->pressed == shown->id) {
        return MOOD_PRESSED;
    }
    return ui->hovered == shown->id || ui->focus == shown->id ? MOOD_HOVER : MOOD_PLAIN;
}

static Box grown(Box box, float by) {
    return (Box){box.left - by, box.bottom - by, box.right + by, box.top + by};
}

static float corner_of(Box box) {
    return fminf(10, fminf(box.right - box.left, box.top - box.bottom) / 4);
}

void paint_panel(Ui *ui, const Placed *placed, Box box, float radius, uint32_t fill,
                 uint32_t stroke) {
    const Figure panel = {.kind = FIGURE_RECT,
                          .size = {box.right - box.left, box.top - box.bottom},
                          .corner_radius = radius,
                          .fill = fill,
                          .stroke = stroke,
                          .stroke_width = LINE_WIDTH};
    Transform to_pixels = layout_to_pixels(ui->stage.canvas, placed);
    to_pixels.origin =
        transform_point(to_pixels, (Vec2){(box.left + box.right) / 2, (box.bottom + box.top) / 2});
    if (panel.size.x > 0 && panel.size.y > 0) {
        figures_draw(ui->stage.canvas, &panel, &to_pixels,
                     (Paint){batch_color(1, 1, 1, placed->alpha), layout_blend(placed)});
    }
}

// Draws the maker's own texture or shape, if there is one. A tint stands in for a state's texture.
static bool paint_art(Ui *ui, const Shown *shown, Mood mood) {
    static const float brightness[] = {1, 1, 0.7F, 0.5F};
    PictureNode node = *shown->placed->node;
    Placed placed = *shown->placed;
    placed.node = &node;
    Appearance *look = &node.appearance;
    const uint32_t special = mood ? shown->widget.textures[mood - MOOD_HOVER + WIDGET_HOVER] : 0;
    const float level = special ? 1 : brightness[mood];
    const float blend = batch_unit(look->numbers[NUMBER_COLOR_BLEND]);
    for (int field = NUMBER_RED; field <= NUMBER_BLUE; field++) {
        look->numbers[field] = level * (1 + (look->numbers[field] - 1) * blend);
    }
    look->numbers[NUMBER_COLOR_BLEND] = 1;
    look->words[WORD_TEXTURE] = special ? special : look->words[WORD_TEXTURE];
    const bool has_shape = look->declared[DECLARED_SHAPE] && !special;
    if (has_shape) {
        figures_draw_node(ui->stage.canvas, &placed);
    } else if (look->words[WORD_TEXTURE]) {
        sprite_draw(ui->stage.canvas, &placed);
    }
    if (mood == MOOD_HOVER && !special && (has_shape || look->words[WORD_TEXTURE])) {
        look->words[WORD_FLAGS] = BLEND_ADD << FLAG_BLEND_SHIFT;
        placed.alpha *= 0.25F;
        (has_shape ? figures_draw_node : sprite_draw)(ui->stage.canvas, &placed);
    }
    return has_shape || look->words[WORD_TEXTURE];
}

static Placed faded(const Placed *placed, float by) {
    Placed copy = *placed;
    copy.alpha *= by;
    return copy;
}

static void paint_button(Ui *ui, const Shown *button, Mood mood) {
    if (!paint_art(ui, button, mood)) {
        paint_panel(ui, button->placed, button->box, corner_of(button->box),
                    solid(accent_of(button, mood)), 0);
    }
    if (button->placed->node->appearance.declared[DECLARED_TEXT]) {
        Placed label = faded(button->placed, mood == MOOD_DISABLED ? 0.5F : 1);
        label.world.origin = transform_point(label.world, (Vec2){0, mood == MOOD_PRESSED ? -1 : 0});
        text_draw(ui->stage.typesetter, ui->stage.canvas, &label);
    }
}

static Box along(const Track *track, float start, float end, float half_width) {
    const float low = track->across - half_width, high = track->across + half_width;
    return track->is_upright ? (Box){low, start, high, end} : (Box){start, low, end, high};
}

static void paint_slider(Ui *ui, const Shown *slider, Mood mood) {
    const Placed *placed = slider->placed;
    const Track track = shown_track(slider);
    const float half = track.radius / 3;
    if (!paint_art(ui, slider, mood)) {
        paint_panel(ui, placed, along(&track, track.start - half, track.end + half, half), half,
                    solid(TRACK), 0);
        paint_panel(ui, placed, along(&track, track.start - half, track.knob + half, half), half,
                    solid(accent_of(slider, mood)), 0);
    }
    if (slider->widget.textures[WIDGET_KNOB]) {
        Canvas *canvas = ui->stage.canvas;
        const Frame *frame = canvas_frame(canvas, slider->widget.textures[WIDGET_KNOB]);
        const Box at = along(&track, track.knob, track.knob, 0);
        const Transform to_pixels = layout_to_pixels(canvas, placed);
        const float level = mood == MOOD_DISABLED ? 0.5F : 1;
        batch_frame(&canvas->batch, frame, &to_pixels,
                    (Box){at.left - frame->width / 2, at.bottom - frame->height / 2,
                          at.left + frame->width / 2, at.bottom + frame->height / 2},
                    (Paint){batch_color(level, level, level, placed->alpha), layout_blend(placed)});
        return;
    }
    const float radius = track.radius * (mood == MOOD_HOVER || mood == MOOD_PRESSED ? 1 : 0.85F);
    paint_panel(ui, placed, along(&track, track.knob - radius, track.knob + radius, radius), radius,
                solid(mood == MOOD_DISABLED ? mix(GREY, WHITE, 25) : WHITE),
                solid(accent_of(slider, mood)));
}

Box paint_text_room(const Shown *field) {
    const Box box = field->box;
    const float height = box.top - box.bottom, side = fminf(12, height / 3);
    return (Box){box.left + side, box.bottom + height / 5, box.right - side, box.top - height / 5};
}

static float width_of(Ui *ui, const Placed *placed, size_t start, size_t end) {
    return lettering_width(ui, placed, ui->editor.text + start, end - start);
}

// Scrolls as little as shows the caret, and leaves no room unused that earlier text could fill.
static void follow_caret(Ui *ui, const Placed *placed, float width) {
    const Editor *editor = &ui->editor;
    const size_t size = strlen(editor->text);
    ui->scroll = ui->scroll < editor->caret
                     ? editor_step(editor->text, editor_step(editor->text, ui->scroll, true), false)
                     : editor->caret;
    while (ui->scroll < editor->caret && width_of(ui, placed, ui->scroll, editor->caret) > width) {
        ui->scroll = editor_step(editor->text, ui->scroll, true);
    }
    while (ui->scroll > 0 &&
           width_of(ui, placed, editor_step(editor->text, ui->scroll, false), size) <= width) {
        ui->scroll = editor_step(editor->text, ui->scroll, false);
    }
}

static void paint_caret(Ui *ui, const Shown *field, Box room) {
    const Placed *placed = field->placed;
    const size_t start = SDL_max(editor_selection_start(&ui->editor), ui->scroll);
    const size_t end = editor_selection_end(&ui->editor);
    const float left = room.left + width_of(ui, placed, ui->scroll, start);
    const float right = fminf(room.left + width_of(ui, placed, ui->scroll, end), room.right);
    if (start < end) {
        paint_panel(ui, placed, (Box){left, room.bottom, right, room.top}, 0,
                    field->widget.color << 8 | 0xA0, 0);
    } else if (fmod(ui->now - ui->blink_start, BLINK_SECONDS) < 0.6 * BLINK_SECONDS) {
        paint_panel(ui, placed, (Box){left - 1, room.bottom, left + 1, room.top}, 0,
                    solid(mix(field->widget.color, WHITE, 50)), 0);
    }
}

static void paint_field(Ui *ui, const Shown *field, Mood mood) {
    const bool is_typing = ui->is_typing && ui->focus == field->id;
    if (!paint_art(ui, field, mood == MOOD_PRESSED ? MOOD_HOVER : mood)) {
        const uint32_t idle = mood == MOOD_DISABLED ? TRACK : mix(GREY, WHITE, mood ? 30 : 0);
        paint_panel(ui, field->placed, grown(field->box, -1), corner_of(field->box), solid(WELL),
                    solid(is_typing ? accent_of(field, MOOD_HOVER) : idle));
    }
    const Box room = paint_text_room(field);
    if (is_typing) {
        follow_caret(ui, field->placed, room.right - room.left);
        paint_caret(ui, field, room);
    }
    const char *own = is_typing ? ui->editor.text : field->widget.text;
    const char *text = *own ? own : field->widget.placeholder;
    const size_t start = is_typing ? ui->scroll : 0;
    const size_t end = lettering_fit(ui, field->placed, text, start, room.right - room.left);
    const Placed placed = faded(field->placed, *own && mood != MOOD_DISABLED ? 1 : 0.45F);
    lettering_draw(ui, &placed, text + start, end - start,
                   (Vec2){room.left, (room.bottom + room.top) / 2});
}

void paint_widget(Ui *ui, const Placed *placed) {
    static void (*const painters[WIDGET_KIND_COUNT])(Ui *, const Shown *, Mood) = {
        paint_button, paint_slider, paint_field};
    Shown shown;
    if (!shown_read(ui, placed, &shown)) {
        canvas_warn(ui->stage.canvas, "the server sent a widget that this client cannot read");
        return;
    }
    painters[shown.widget.kind](ui, &shown, mood_of(ui, &shown));
    if (ui->focus == shown.id) {
        paint_panel(ui, placed, grown(shown.box, 3), corner_of(shown.box) + 3, 0, solid(WHITE));
    }
}
