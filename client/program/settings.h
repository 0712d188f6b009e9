// The flags that `menu`, `play`, `join` and `watch` have in common.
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
    const char *password_file;
    const char *ticket;
    bool accepts_new_key;
    uint32_t cache_megabytes;
} Settings;

// Rows for a table of Options.
// clang-format off
#define SETTINGS_SCREEN_OPTIONS(settings)                                                       \
    {"fullscreen", NULL, "Start in full screen; F11 or Alt+Enter switches",                     \
     .on = &(settings)->full_screen},                                                           \
    {"volume", "PERCENT", "How loud the game is; F7 and F8 change it",                          \
     .integer = &(settings)->volume_percent, .highest = 100},                                   \
    {"mute", NULL, "Start with the sound off; F6 switches", .on = &(settings)->is_muted}

#define SETTINGS_WINDOW_OPTIONS(settings)                                                       \
    {"name", "NAME", "What the other players see you as", .text = &(settings)->name},           \
    SETTINGS_SCREEN_OPTIONS(settings),                                                          \
    {"show", "LIST", "Start with any of stats,bodies,inspector (F3, F4, F9) on screen",         \
     .text = &(settings)->show},                                                                \
    IMPAIRMENT_OPTIONS(&(settings)->impairment)

#define SETTINGS_GUEST_OPTIONS(settings)                                                        \
    {"ticket", "TEXT", "A ticket, for a server that asks for one", .text = &(settings)->ticket}, \
    {"cache-size", "MIB", "The most that downloaded games may take on disk",                     \
     .integer = &(settings)->cache_megabytes, .lowest = 1, .highest = 1000000}

#define SETTINGS_SCRIPT_OPTIONS(settings)                                                       \
    {"screenshot", "FILE", "Play with no window, save a PNG of the game's size, and exit",      \
     .text = &(settings)->screenshot},                                                          \
    {"after", "SECONDS", "How long to play before the screenshot",                              \
     .number = &(settings)->after_seconds, .highest = 86400, .given = &(settings)->after_given}, \
    {"json", NULL, "At the end, print what was sent and received as JSON",                      \
     .on = &(settings)->json}
// clang-format on

Settings settings_default(void);

// arguments_parse, and then the checks of `settings`, which `command`'s table fills.
MUST_USE bool settings_parse(const Settings *settings, const Command *command, int argc,
                             char **argv, Arguments *out);
