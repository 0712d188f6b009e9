// The flags that `play` and `join` have in common.
#pragma once

#include <stdbool.h>

#include "protocol/link/impairment.h"
#include "shared/base/arguments.h"

typedef struct {
    const char *name;       // NULL lets the server choose.
    const char *screenshot; // NULL plays in a window.
    const char *show;       // Overlays, for overlay_parse.
    double after_seconds;
    bool after_given;
    bool full_screen;
    uint32_t volume_percent;
    bool is_muted;
    bool json;
    Impairment impairment;
} Settings;

// Rows for a table of Options.
// clang-format off
#define SETTINGS_OPTIONS(settings)                                                              \
    {"name", "NAME", "What the other players see you as", .text = &(settings)->name},           \
    {"fullscreen", NULL, "Start in full screen; F11 or Alt+Enter switches",                     \
     .on = &(settings)->full_screen},                                                           \
    {"volume", "PERCENT", "How loud the game is; F7 and F8 change it",                          \
     .integer = &(settings)->volume_percent, .highest = 100},                                   \
    {"mute", NULL, "Start with the sound off; F6 switches", .on = &(settings)->is_muted},       \
    {"screenshot", "FILE", "Play with no window, save a PNG of the game's size, and exit",      \
     .text = &(settings)->screenshot},                                                          \
    {"after", "SECONDS", "How long to play before the screenshot",                              \
     .number = &(settings)->after_seconds, .highest = 86400, .given = &(settings)->after_given}, \
    {"show", "LIST", "Start with stats (F3), bodies (F4) or stats,bodies on the screen",        \
     .text = &(settings)->show},                                                                \
    {"json", NULL, "At the end, print what was sent and received as JSON",                      \
     .on = &(settings)->json},                                                                  \
    IMPAIRMENT_OPTIONS(&(settings)->impairment)
// clang-format on

Settings settings_default(void);

// arguments_parse, and then the checks of `settings`, which `command`'s table fills.
MUST_USE bool settings_parse(const Settings *settings, const Command *command, int argc,
                             char **argv, Arguments *out);
