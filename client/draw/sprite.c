#include "client/draw/sprite.h"

bool sprite_is_present(const PictureNode *node) {
    const Appearance *look = &node->appearance;
    return look->words[WORD_TEXTURE] != 0 ||
           (look->numbers[NUMBER_WIDTH] != 0 && look->numbers[NUMBER_HEIGHT] != 0 &&
            node->parent != PICTURE_NO_PARENT && !look->declared[DECLARED_TEXT] &&
            !look->declared[DECLARED_SHAPE] && !look->declared[DECLARED_EMITTER] &&
            !look->declared[DECLARED_PARALLAX] && !look->declared[DECLARED_TILES]);
}

void sprite_draw(Canvas *canvas, const Placed *placed) {
    const Appearance *look = &placed->node->appearance;
    const uint32_t texture = look->words[WORD_TEXTURE];
    const Frame *frame = texture ? canvas_frame(canvas, texture) : NULL;
    const Vec2 size = frame && placed->node->natural_size
                          ? (Vec2){frame->width, frame->height}
                          : (Vec2){look->numbers[NUMBER_WIDTH], look->numbers[NUMBER_HEIGHT]};
    const float left = -look->numbers[NUMBER_ANCHOR_X] * size.x;
    const float bottom = -look->numbers[NUMBER_ANCHOR_Y] * size.y;
    const bool flips_x = look->words[WORD_FLAGS] & FLAG_FLIP_X;
    const bool flips_y = look->words[WORD_FLAGS] & FLAG_FLIP_Y;
    const Box box = {flips_x ? left + size.x : left, flips_y ? bottom + size.y : bottom,
                     flips_x ? left : left + size.x, flips_y ? bottom : bottom + size.y};
    const Transform to_pixels = layout_to_pixels(canvas, placed);
    if (frame) {
        batch_frame(&canvas->batch, frame, &to_pixels, box, layout_tint(placed));
    } else {
        batch_rectangle(&canvas->batch, &to_pixels, box, layout_fill(placed));
    }
}
