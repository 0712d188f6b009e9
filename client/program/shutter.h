// Lets a script choose the moment of a screenshot, by sending SIGUSR1.
#pragma once

#include <stdbool.h>

typedef struct Shutter Shutter;

Shutter *shutter_create(void);          // NULL where that signal cannot be had.
void shutter_destroy(Shutter *shutter); // Accepts NULL.

bool shutter_take_press(Shutter *shutter); // Whether one came since the last call. Accepts NULL.
