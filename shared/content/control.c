#include "shared/content/control.h"

#include <stddef.h>

#include "shared/base/suggest.h"
#include "shared/content/name.h"

// clang-format off
static const char *const NAMES[CONTROL_LIMIT] = {
    [4] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    [30] = "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    [40] = "enter", "escape", "backspace", "tab", "space", "minus", "equals",
    "left_bracket", "right_bracket", "backslash",
    [51] = "semicolon", "apostrophe", "grave", "comma", "period", "slash", "caps_lock",
    [58] = "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
    [72] = "pause", "insert", "home", "page_up", "delete", "end", "page_down",
    [79] = "right", "left", "down", "up",
    [84] = "keypad_divide", "keypad_multiply", "keypad_minus", "keypad_plus", "keypad_enter",
    "keypad_1", "keypad_2", "keypad_3", "keypad_4", "keypad_5", "keypad_6", "keypad_7",
    "keypad_8", "keypad_9", "keypad_0", "keypad_period",
    [224] = "left_ctrl", "left_shift", "left_alt",
    [228] = "right_ctrl", "right_shift", "right_alt",
    [CONTROL_MOUSE_FIRST] = "mouse_left", "mouse_middle", "mouse_right",
    [CONTROL_PAD_FIRST] = "pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_guide", "pad_start",
    "pad_left_stick", "pad_right_stick", "pad_left_shoulder", "pad_right_shoulder",
    "pad_up", "pad_down", "pad_left", "pad_right", "pad_left_trigger", "pad_right_trigger",
};
// clang-format on

// What people also call them.
static const char *const ALIASES[][2] = {
    {"return", "enter"},   {"esc", "escape"},   {"shift", "left_shift"},
    {"ctrl", "left_ctrl"}, {"alt", "left_alt"},
};

Status control_from_name(const char *name, uint16_t *out, Error *error) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        name = name_compare(name, ALIASES[i][0]) == 0 ? ALIASES[i][1] : name;
    }
    Suggestion suggestion = suggest_begin(name);
    for (*out = CONTROL_LIMIT - 1; *out != CONTROL_NONE; --*out) {
        if (!NAMES[*out]) {
            continue;
        }
        if (name_compare(name, NAMES[*out]) == 0) {
            return STATUS_OK;
        }
        suggest_offer(&suggestion, NAMES[*out]);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no key or button \"%s\"; did you mean \"%s\"?", name,
                         suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no key or button \"%s\"; their names are like \"x\", \"space\", "
                     "\"left_shift\", \"mouse_left\" and \"pad_a\"",
                     name);
}
