// The keyboard on the screen, for a controller or a finger. It keeps to the half of the screen that
// its field is not in.
#include "client/ui/parts.h"

enum { KEY_SIDE = 48, KEY_GAP = 3, MARGIN = 8 };

static const Box PANEL = {-MARGIN, -MARGIN, (KEYPAD_COLUMNS * KEY_SIDE) + MARGIN,
                          (KEYPAD_ROWS * KEY_SIDE) + MARGIN};

void keypad_perform(Ui *ui, const Shown *field, KeypadRole role) {
    if (role == KEYPAD_PAGE) {
        ui->keypad.page = (ui->keypad.page + 1) % KEYPAD_PAGES;
    } else if (role == KEYPAD_DONE) {
        drafts_submit(ui, field);
        ui->keypad.is_open = false;
    } else if (role == KEYPAD_SPACE) {
        editor_insert(&ui->editor, " ", field->widget.max_length);
    } else {
        editor_erase(&ui->editor, false, STRIDE_CHARACTER);
    }
    drafts_edit(ui, field);
}

void keypad_press(Ui *ui, const Shown *field) {
    const KeypadKey key = keypad_key_at(ui->keypad.page, ui->keypad.row, ui->keypad.column);
    if (key.role == KEYPAD_CHARACTER) {
        editor_insert(&ui->editor, key.label, field->widget.max_length);
        drafts_edit(ui, field);
    } else {
        keypad_perform(ui, field, key.role);
    }
}

// From the keypad's own space to points of the screen.
static Transform placement(const Ui *ui, const Shown *field) {
    const Viewport viewport = stage_viewport(ui->options.stage);
    const Box sight = viewport_sight(&viewport, SPACE_SCREEN);
    const Box pixels = shown_pixels(ui, field);
    const bool is_field_low = pixels.bottom + pixels.top > (float)viewport.pixels.h;
    const float scale = fminf(0.96F * (sight.right - sight.left) / (PANEL.right - PANEL.left),
                              0.42F * (sight.top - sight.bottom) / (PANEL.top - PANEL.bottom));
    const Vec2 origin = {(sight.left + sight.right - scale * KEYPAD_COLUMNS * KEY_SIDE) / 2,
                         is_field_low ? sight.top - scale * (PANEL.top + MARGIN)
                                      : sight.bottom + scale * 2 * MARGIN};
    return transform_from_parts(origin, 0, (Vec2){scale, scale});
}

bool keypad_touch(Ui *ui, Vec2 pixel) {
    Shown field;
    if (!ui->keypad.is_open || !focus_find(ui, &field)) {
        return false;
    }
    const Placed placed = {.world = placement(ui, &field), .space = SPACE_SCREEN};
    const Vec2 point = shown_point_at(ui, &(Shown){.placed = &placed}, pixel);
    if (!(point.x > PANEL.left && point.x < PANEL.right && point.y > PANEL.bottom &&
          point.y < PANEL.top)) {
        return false;
    }
    ui->keypad.column = SDL_min((int)(point.x / KEY_SIDE), KEYPAD_COLUMNS - 1);
    ui->keypad.row = SDL_max(KEYPAD_ROWS - 1 - (int)(point.y / KEY_SIDE), 0);
    keypad_press(ui, &field);
    return true;
}

static void draw_key(Ui *ui, const Placed *placed, const KeypadKey *key, int row, uint32_t accent) {
    const Keypad *keypad = &ui->keypad;
    const bool is_chosen = keypad->row == row && keypad->column >= key->column &&
                           keypad->column < key->column + key->span;
    const Box box = {(float)(key->column * KEY_SIDE + KEY_GAP),
                     (float)((KEYPAD_ROWS - 1 - row) * KEY_SIDE + KEY_GAP),
                     (float)((key->column + key->span) * KEY_SIDE - KEY_GAP),
                     (float)((KEYPAD_ROWS - row) * KEY_SIDE - KEY_GAP)};
    paint_panel(ui, placed, box, 6, is_chosen ? accent << 8 | 0xFF : 0x343B4DFF,
                is_chosen ? 0xFFFFFFFF : 0);
    const size_t size = strlen(key->label);
    const float width = lettering_width(ui, placed, key->label, size);
    lettering_draw(ui, placed, key->label, size,
                   (Vec2){(box.left + box.right - width) / 2, (box.bottom + box.top) / 2});
}

void keypad_draw(Ui *ui) {
    Shown field;
    if (!ui->keypad.is_open || !shown_find(ui, ui->focus, &field)) {
        return;
    }
    const PictureNode node = {.appearance = appearance_default()};
    const Placed placed = {
        .node = &node, .world = placement(ui, &field), .alpha = 1, .space = SPACE_SCREEN};
    paint_panel(ui, &placed, PANEL, 12, 0x161A24F5, 0x4A5268FF);
    for (int row = 0; row < KEYPAD_ROWS; row++) {
        for (int column = 0; column < KEYPAD_COLUMNS;) {
            const KeypadKey key = keypad_key_at(ui->keypad.page, row, column);
            draw_key(ui, &placed, &key, row, field.widget.color);
            column += key.span;
        }
    }
}
