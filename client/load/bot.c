#include "client/load/bot.h"

#include <math.h>

#define TURN_RADIANS 0.02
enum { HELD_STEPS = 6, RELEASED_STEPS = 24 }; // On average: about one press a second.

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
