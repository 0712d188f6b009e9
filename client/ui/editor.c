#include "client/ui/editor.h"

#include <string.h>

#include "shared/base/utf8.h"

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

size_t editor_step(const char *text, size_t place, bool forwards) {
    if (forwards ? text[place] == '\0' : place == 0) {
        return place;
    }
    do {
        place = forwards ? place + 1 : place - 1;
    } while (place > 0 && continues_character(text[place]));
    return place;
}

static size_t stride_from(const char *text, size_t place, bool forwards, Stride stride) {
    if (stride == STRIDE_CHARACTER) {
        return editor_step(text, place, forwards);
    }
    const size_t end = forwards ? strlen(text) : 0;
    for (bool in_word = false; place != end; place = editor_step(text, place, forwards)) {
        const bool is_space = text[forwards ? place : place - 1] == ' ';
        if (is_space && in_word && stride == STRIDE_WORD) {
            break;
        }
        in_word = !is_space;
    }
    return place;
}

void editor_set(Editor *editor, const char *text) {
    const bool was_at_end = editor->text[editor->caret] == '\0';
    utf8_copy(editor->text, sizeof editor->text, text);
    editor_place(editor, was_at_end ? SIZE_MAX : editor->caret, false);
}

void editor_place(Editor *editor, size_t caret, bool selects) {
    const size_t size = strlen(editor->text);
    editor->caret = caret < size ? caret : size;
    while (editor->caret > 0 && continues_character(editor->text[editor->caret])) {
        editor->caret--;
    }
    editor->anchor = selects ? editor->anchor : editor->caret;
}

void editor_move(Editor *editor, bool forwards, Stride stride, bool selects) {
    const bool collapses =
        !selects && stride == STRIDE_CHARACTER && editor->caret != editor->anchor;
    const size_t edge = forwards ? editor_selection_end(editor) : editor_selection_start(editor);
    editor_place(editor,
                 collapses ? edge : stride_from(editor->text, editor->caret, forwards, stride),
                 selects);
}

static void erase_selection(Editor *editor) {
    const size_t start = editor_selection_start(editor), end = editor_selection_end(editor);
    memmove(editor->text + start, editor->text + end, strlen(editor->text + end) + 1);
    editor->caret = editor->anchor = start;
}

void editor_insert(Editor *editor, const char *text, uint32_t max_length) {
    REQUIRE(max_length <= WIDGET_LENGTH_MAX);
    erase_selection(editor);
    const uint32_t length = widget_text_length(editor->text);
    char added[WIDGET_TEXT_BYTES];
    const size_t size =
        widget_confine_text(added, length < max_length ? max_length - length : 0, text);
    char *at = editor->text + editor->caret;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, added, size);
    editor->caret = editor->anchor = editor->caret + size;
}

void editor_erase(Editor *editor, bool forwards, Stride stride) {
    if (editor->caret == editor->anchor) {
        editor->caret = stride_from(editor->text, editor->caret, forwards, stride);
    }
    erase_selection(editor);
}

static void copy_selection(const Editor *editor, char out[WIDGET_TEXT_BYTES]) {
    const size_t start = editor_selection_start(editor);
    const size_t size = editor_selection_end(editor) - start;
    memcpy(out, editor->text + start, size);
    out[size] = '\0';
}

static void use_shortcut(Editor *editor, SDL_Keycode key, uint32_t max_length) {
    if (key == SDLK_a) {
        editor_place(editor, 0, false);
        editor_place(editor, SIZE_MAX, true);
    } else if (key == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        if (pasted && *pasted) {
            editor_insert(editor, pasted, max_length);
        }
        SDL_free(pasted);
    } else if ((key == SDLK_c || key == SDLK_x) && editor->caret != editor->anchor) {
        char selection[WIDGET_TEXT_BYTES];
        copy_selection(editor, selection);
        if (SDL_SetClipboardText(selection) == 0 && key == SDLK_x) {
            editor_erase(editor, true, STRIDE_CHARACTER);
        }
    }
}

void editor_press(Editor *editor, SDL_Keysym key, uint32_t max_length) {
    // On Windows, AltGr comes as Ctrl and Alt, and types a letter.
    const bool commands = (key.mod & (KMOD_CTRL | KMOD_GUI)) && !(key.mod & KMOD_ALT);
    const bool selects = (key.mod & KMOD_SHIFT) != 0;
    const Stride stride = commands ? STRIDE_WORD : STRIDE_CHARACTER;
    if (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT) {
        editor_move(editor, key.sym == SDLK_RIGHT, stride, selects);
    } else if (key.sym == SDLK_HOME || key.sym == SDLK_END) {
        editor_move(editor, key.sym == SDLK_END, STRIDE_LINE, selects);
    } else if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
        editor_erase(editor, key.sym == SDLK_DELETE, stride);
    } else if (commands) {
        use_shortcut(editor, key.sym, max_length);
    }
}
