// Sets text that the server never declared, in the style of a node.
#include "client/ui/parts.h"

static TextBlock line_of(Ui *ui, const Placed *placed, const char *text, size_t size) {
    TextBlock line = {.text = text,
                      .size = size,
                      .style = text_style_of(ui->stage.typesetter, placed),
                      .anchor = {0, 0.5F},
                      .paint = layout_fill(placed)};
    line.style.align = ALIGN_LEFT;
    line.style.vertical_align = VERTICAL_CENTER;
    return line;
}

float lettering_width(Ui *ui, const Placed *placed, const char *text, size_t size) {
    const TextBlock line = line_of(ui, placed, text, size);
    const Transform to_pixels = layout_to_pixels(ui->stage.canvas, placed);
    return text_block_bounds(ui->stage.typesetter, ui->stage.canvas, &line, &to_pixels).right;
}

void lettering_draw(Ui *ui, const Placed *placed, const char *text, size_t size, Vec2 left) {
    const TextBlock line = line_of(ui, placed, text, size);
    Transform to_pixels = layout_to_pixels(ui->stage.canvas, placed);
    to_pixels.origin = transform_point(to_pixels, left);
    text_draw_block(ui->stage.typesetter, ui->stage.canvas, &line, &to_pixels);
}

size_t lettering_fit(Ui *ui, const Placed *placed, const char *text, size_t start, float width) {
    size_t fits = start, most = start + strlen(text + start);
    while (fits < most) {
        const size_t middle = editor_step(text, (fits + most) / 2, true);
        if (lettering_width(ui, placed, text + start, middle - start) <= width) {
            fits = middle;
        } else {
            most = editor_step(text, middle, false);
        }
    }
    return fits;
}
