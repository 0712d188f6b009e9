// The text in a form's fields.
#include "client/panel/form.h"

#define BLINK_SECONDS 1.1
#define DOT "•"

enum { PADDING = 12, FONT_SIZE = 16 };

// The editor counts characters, but the owner's room is in bytes.
static void hand_over(Form *form) {
    const FormField *field = &form_focused(form)->field;
    Editor *editor = &form->editor;
    while (strlen(editor->text) >= field->capacity && editor->caret > 0) {
        editor_erase(editor, false, STRIDE_CHARACTER);
    }
    SDL_strlcpy(field->text, editor->text, field->capacity);
    form->blink_start = form->now;
    form->has_steered = true;
}

void form_type(Form *form, const char *text) {
    if (form_is_typing(form)) {
        editor_insert(&form->editor, text, WIDGET_LENGTH_MAX);
        hand_over(form);
    }
}

void form_edit(Form *form, SDL_Keysym key) {
    const bool copies = key.sym == SDLK_c || key.sym == SDLK_x;
    if (form_is_typing(form) && !(copies && form_focused(form)->field.is_secret)) {
        editor_press(&form->editor, key, WIDGET_LENGTH_MAX);
        hand_over(form);
    }
}

// What stands for the text between two places.
static void spell(const FormField *field, size_t start, size_t end, char out[WIDGET_TEXT_BYTES]) {
    snprintf(out, WIDGET_TEXT_BYTES, "%.*s", (int)(end - start), field->text + start);
    if (field->is_secret) {
        const uint32_t length = widget_text_length(out);
        out[0] = '\0';
        for (uint32_t i = 0; i < length; i++) {
            SDL_strlcat(out, DOT, WIDGET_TEXT_BYTES);
        }
    }
}

static float width_between(const Form *form, const FormField *field, size_t start, size_t end) {
    char text[WIDGET_TEXT_BYTES];
    spell(field, start, SDL_max(start, end), text);
    return sketch_width(&form->sketch, sketch_plain(FONT_SIZE, INK_TEXT), text, strlen(text));
}

// The last place such that the text from the scroll up to it is no wider than `width`.
static size_t place_within(const Form *form, const FormField *field, float width) {
    size_t least = form->scroll;
    for (size_t most = strlen(field->text); least < most;) {
        const size_t middle = editor_step(field->text, (least + most) / 2, true);
        if (width_between(form, field, form->scroll, middle) <= width) {
            least = middle;
        } else {
            most = editor_step(field->text, middle, false);
        }
    }
    return least;
}

void form_place_caret(Form *form, float x) {
    const FormItem *item = form_focused(form);
    const float reach = x - item->area.x - PADDING + FONT_SIZE / 4.0F;
    editor_place(&form->editor, place_within(form, &item->field, reach), false);
    form->blink_start = form->now;
}

static void scroll_to_caret(Form *form, const FormField *field, float width) {
    const size_t caret = form->editor.caret;
    form->scroll = SDL_min(form->scroll, editor_step(field->text, caret, false));
    while (form->scroll < caret && width_between(form, field, form->scroll, caret) > width) {
        form->scroll = editor_step(field->text, form->scroll, true);
    }
}

static void draw_marks(const Form *form, const FormField *field, Area room, size_t end) {
    const Editor *editor = &form->editor;
    const float left = width_between(form, field, form->scroll, editor_selection_start(editor));
    const float right =
        width_between(form, field, form->scroll, SDL_min(editor_selection_end(editor), end));
    const Area mark = {room.x + left, sketch_middle(room).y - 10, fmaxf(right - left, 2), 20};
    if (editor->caret != editor->anchor) {
        sketch_fill(&form->sketch, mark, sketch_faded(INK_ACCENT, 0.35F));
    } else if (fmod(form->now - form->blink_start, BLINK_SECONDS) < BLINK_SECONDS / 2) {
        sketch_fill(&form->sketch, mark, INK_ACCENT);
    }
}

void form_draw_text(Form *form, const FormItem *field) {
    const FormField *own = &field->field;
    const Area room = sketch_inset(field->area, PADDING, 0);
    size_t start = 0, end = strlen(own->text);
    if (end == 0) {
        sketch_line(&form->sketch, sketch_inset(room, 4, 0), sketch_plain(15, INK_FAINT),
                    field->label);
    }
    if (form_same(form->focus, field->key)) {
        if (strcmp(form->editor.text, own->text) != 0) {
            editor_set(&form->editor, own->text);
            form->scroll = 0;
        }
        scroll_to_caret(form, own, room.width);
        start = form->scroll;
        end = place_within(form, own, room.width);
        draw_marks(form, own, room, end);
    }
    char text[WIDGET_TEXT_BYTES];
    spell(own, start, end, text);
    sketch_line(&form->sketch, room, sketch_plain(FONT_SIZE, INK_TEXT), text);
}
