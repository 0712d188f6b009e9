#include "client/load/bot.h"

#include <math.h>

#include "shared/math/transform.h"

#define TURN_RADIANS 0.02
enum { HELD_STEPS = 6, RELEASED_STEPS = 24 }; // On average: about one press a second.
enum { STEPS_PER_TAP = 30 };

Bot bot_make(uint32_t seed) {
    return (Bot){.random = {seed}, .heading = seed};
}

InputFrame bot_step(Bot *bot, const GameInfo *game) {
    bot->heading += TURN_RADIANS;
    for (uint32_t i = 0; i < game->button_count; i++) {
        if (random_below(&bot->random, bot->buttons >> i & 1 ? HELD_STEPS : RELEASED_STEPS) == 0) {
            bot->buttons ^= 1U << i;
        }
    }
    InputFrame controls = {.buttons = bot->buttons};
    for (uint32_t i = 0; i < game->stick_count; i++) {
        controls.sticks[i][0] = (int8_t)lround(INPUT_STICK_FULL * cos(bot->heading + i));
        controls.sticks[i][1] = (int8_t)lround(INPUT_STICK_FULL * sin(bot->heading + i));
    }
    if (game->uses_pointer) {
        controls.pointer[0] = (int32_t)(game->width * (1 + cos(2 * bot->heading)) / 2);
        controls.pointer[1] = (int32_t)(game->height * (1 + sin(3 * bot->heading)) / 2);
    }
    return controls;
}

bool bot_wants_to_tap(Bot *bot) {
    return random_below(&bot->random, STEPS_PER_TAP) == 0;
}

static const PictureNode *parent_of(const Picture *picture, const PictureNode *node) {
    return node->parent == PICTURE_NO_PARENT ? NULL : picture->nodes[node->parent];
}

static bool is_scene(const PictureNode *node) {
    return node->parent == PICTURE_NO_PARENT && !(node->appearance.words[WORD_FLAGS] & FLAG_SCREEN);
}

static bool can_be_hit(const PictureNode *node) {
    const Appearance *look = &node->appearance;
    return is_scene(node) || look->words[WORD_TEXTURE] || look->numbers[NUMBER_WIDTH] > 0 ||
           look->declared[DECLARED_SHAPE] || look->declared[DECLARED_TEXT] ||
           look->declared[DECLARED_WIDGET];
}

static bool takes_taps(const Picture *picture, const PictureNode *node) {
    uint32_t flags = 0;
    for (; node; node = parent_of(picture, node)) {
        flags |= node->appearance.words[WORD_FLAGS];
        if (node->appearance.numbers[NUMBER_ALPHA] <= 0) {
            return false;
        }
    }
    return (flags & (FLAG_TAPPABLE | FLAG_HIDDEN | FLAG_TAP_THROUGH)) == FLAG_TAPPABLE;
}

// In the space of the node's root, which is the scene's or the screen's.
static Vec2 origin_of(const Picture *picture, const PictureNode *node) {
    Vec2 point = {0, 0};
    for (; node; node = parent_of(picture, node)) {
        const float *numbers = node->appearance.numbers;
        const Transform to_parent = transform_from_parts(
            (Vec2){numbers[NUMBER_X], numbers[NUMBER_Y]}, numbers[NUMBER_ROTATION],
            (Vec2){numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]});
        point = transform_point(to_parent, point);
    }
    return gesture_confine_point(point);
}

static Vec2 anywhere_in_view(Bot *bot, const GameInfo *game) {
    const uint32_t x = (uint32_t)random_below(&bot->random, game->width);
    const uint32_t y = (uint32_t)random_below(&bot->random, game->height);
    return (Vec2){(float)x, (float)y};
}

bool bot_choose_tap(Bot *bot, const GameInfo *game, const Picture *picture, Gesture *out) {
    const PictureNode *target = NULL;
    uint32_t choices = 0;
    for (uint32_t i = 0; i < picture->count; i++) {
        const PictureNode *node = picture->nodes[i];
        if (can_be_hit(node) && takes_taps(picture, node) &&
            random_below(&bot->random, ++choices) == 0) {
            target = node;
        }
    }
    if (!target) {
        return false;
    }
    // A bot has no camera, so it gives one point for both spaces.
    const Vec2 point = is_scene(target) ? anywhere_in_view(bot, game) : origin_of(picture, target);
    *out = (Gesture){.kind = GESTURE_TAP,
                     .node = target->appearance.words[WORD_ID],
                     .scene_point = point,
                     .screen_point = point};
    return true;
}
