// The keys of the keyboard on the screen, and which of them is chosen.
#pragma once

#include "client/ui/way.h"

enum { KEYPAD_PAGES = 3, KEYPAD_ROWS = 5, KEYPAD_COLUMNS = 10 }; // The last row has the wide keys.

typedef struct {
    bool is_open;
    int page;
    int row;
    int column;
} Keypad;

typedef enum { KEYPAD_CHARACTER, KEYPAD_PAGE, KEYPAD_SPACE, KEYPAD_ERASE, KEYPAD_DONE } KeypadRole;

typedef struct {
    KeypadRole role;
    int column; // Its first.
    int span;
    char label[8];
} KeypadKey;

KeypadKey keypad_key_at(int page, int row, int column);
void keypad_move(Keypad *keypad, Way way);
