#include "client/ui/keypad_layout.h"

#include "client/ui/editor.h"

static const char *const CHARACTERS[KEYPAD_PAGES][KEYPAD_ROWS - 1] = {
    {"1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.?"},
    {"!@#$%^&*()", "QWERTYUIOP", "ASDFGHJKL\"", "ZXCVBNM;:_"},
    {"-+=/\\|<>~`", "[]{}€£¿¡ßç", "áàâäãåéèêë", "íïñóôöøúüý"},
};
static const char *const NEXT_PAGE[KEYPAD_PAGES] = {"ABC", "+é", "abc"};

KeypadKey keypad_key_at(int page, int row, int column) {
    static const KeypadKey wide[] = {{KEYPAD_PAGE, 0, 2, ""},
                                     {KEYPAD_SPACE, 2, 4, "Space"},
                                     {KEYPAD_ERASE, 6, 2, "Delete"},
                                     {KEYPAD_DONE, 8, 2, "Done"}};
    if (row == KEYPAD_ROWS - 1) {
        KeypadKey key = wide[(column >= 2) + (column >= 6) + (column >= 8)];
        if (key.role == KEYPAD_PAGE) {
            SDL_strlcpy(key.label, NEXT_PAGE[page], sizeof key.label);
        }
        return key;
    }
    const char *characters = CHARACTERS[page][row];
    size_t place = 0;
    for (int i = 0; i < column; i++) {
        place = editor_step(characters, place, true);
    }
    KeypadKey key = {KEYPAD_CHARACTER, column, 1, ""};
    memcpy(key.label, characters + place, editor_step(characters, place, true) - place);
    return key;
}

void keypad_move(Keypad *keypad, Way way) {
    const KeypadKey key = keypad_key_at(keypad->page, keypad->row, keypad->column);
    if (way >= WAY_UP) {
        keypad->row = (keypad->row + (way == WAY_DOWN ? 1 : KEYPAD_ROWS - 1)) % KEYPAD_ROWS;
    } else {
        keypad->column =
            (key.column + (way == WAY_RIGHT ? key.span : KEYPAD_COLUMNS - 1)) % KEYPAD_COLUMNS;
    }
}
