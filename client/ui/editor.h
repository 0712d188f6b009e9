// One line of UTF-8 that is being edited. Places are offsets in bytes, and never cut a character.
#pragma once

#include <SDL.h>

#include "shared/node/widget.h"

typedef struct {
    char text[WIDGET_TEXT_BYTES];
    size_t caret;
    size_t anchor; // What lies between it and the caret is selected.
} Editor;

typedef enum { STRIDE_CHARACTER, STRIDE_WORD, STRIDE_LINE } Stride;

void editor_set(Editor *editor, const char *text); // The caret stays where it is, or at the end.
void editor_place(Editor *editor, size_t caret, bool selects);
void editor_move(Editor *editor, bool forwards, Stride stride, bool selects);

// These replace the selection, if there is one. What does not fit in `max_length` is left out.
void editor_insert(Editor *editor, const char *text, uint32_t max_length);
void editor_erase(Editor *editor, bool forwards, Stride stride);

// Moves, selects, erases or uses the clipboard, if that is what the key does.
void editor_press(Editor *editor, SDL_Keysym key, uint32_t max_length);

static inline size_t editor_selection_start(const Editor *editor) {
    return editor->caret < editor->anchor ? editor->caret : editor->anchor;
}

static inline size_t editor_selection_end(const Editor *editor) {
    return editor->caret < editor->anchor ? editor->anchor : editor->caret;
}

// The place of the next character in that direction, or `place` itself at that end of the text.
size_t editor_step(const char *text, size_t place, bool forwards);
