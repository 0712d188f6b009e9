// A player's hands and eyes, for screens that are made of a Form. Any failure fails the test.
// With JUGGLER_TEST_PICTURES set to a folder, screens are full size and hands_look saves them
// there.
#pragma once

#include "client/panel/form.h"

typedef struct {
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    // The test fills in the rest.
    const Form *form;
    bool (*handle)(void *context, const SDL_Event *event); // True if it was taken.
    void (*draw)(void *context);
    void *context;
} Hands;

Hands hands_open(void);
void hands_close(Hands *hands);

const FormItem *hands_find(const Hands *hands, const char *label); // The first, or NULL.
const char *hands_focus(const Hands *hands);                       // Its label, or empty.

// Each presses and lets go, then draws. Those with a result say whether the press was taken.
bool hands_key(Hands *hands, SDL_Keycode key, SDL_Scancode place);
bool hands_button(Hands *hands, Uint8 button);
void hands_type(Hands *hands, const char *text);
void hands_click(Hands *hands, const char *label);
#define HANDS_KEY(hands, NAME) hands_key(hands, SDLK_##NAME, SDL_SCANCODE_##NAME)
#define HANDS_BUTTON(hands, NAME) hands_button(hands, SDL_CONTROLLER_BUTTON_##NAME)

bool hands_hold(Hands *hands, SDL_Keycode key, SDL_Scancode place, bool is_down);
void hands_mouse(Hands *hands, Uint32 type, Vec2 point);

// Draws, and checks that the items are in sight, apart, and all within a d-pad's reach.
void hands_look(Hands *hands, const char *name);
uint32_t hands_count_pixels(Hands *hands, uint32_t color); // In a fresh picture. 0xRRGGBBAA.
