// Written piece by piece, as a JSON library would spell 0.1 with 17 digits, on a line of its own.
#include "client/editor/dial.h"
#include "client/editor/recipe_file.h"

enum { TEXT_BYTES_MAX = 64 << 10 };

static void put(Writer *text, const char *piece) {
    writer_raw(text, piece, strlen(piece));
}

static void put_dial(Writer *text, const Recipe *recipe, Dial dial) {
    char value[DIAL_TEXT_BYTES];
    dial_text(recipe, dial, value);
    if (dial.part != DIAL_WORD) {
        put(text, value);
        return;
    }
    json_t *word = json_string(value);
    char *quoted = json_dumps(word, JSON_ENCODE_ANY);
    text->failed |= !quoted;
    put(text, quoted ? quoted : "");
    free(quoted);
    json_decref(word);
}

static void put_item(Writer *text, const Recipe *recipe, const Control *control, uint32_t index) {
    const EmitterKey *key = controls_key(control);
    if (key->kind == KEY_SEQUENCE) {
        put(text, "[");
        put_dial(text, recipe, (Dial){control, DIAL_TIME, index});
        put(text, ", ");
        put_dial(text, recipe, (Dial){control, key->width == 1 ? 0 : DIAL_WORD, index});
        put(text, "]");
    } else if (key->kind == KEY_NUMBERS || key->kind == KEY_WHOLE) {
        put_dial(text, recipe, (Dial){control, index, 0});
    } else {
        put_dial(text, recipe, (Dial){control, DIAL_WORD, index});
    }
}

static void put_key(Writer *text, const Recipe *recipe, const Control *control) {
    const EmitterKey *key = controls_key(control);
    uint32_t count = key->kind == KEY_NUMBERS ? key->width : 1;
    if (key->kind == KEY_SEQUENCE || key->kind == KEY_FRAMES) {
        count = dial_count(recipe, (Dial){.control = control});
    }
    const bool is_list = count > 1 || key->kind == KEY_SEQUENCE;
    put(text, ",\n  \"");
    put(text, key->kind == KEY_FRAMES && !is_list ? "texture" : key->name);
    put(text, is_list ? "\": [" : "\": ");
    for (uint32_t i = 0; i < count; i++) {
        put(text, i ? ", " : "");
        put_item(text, recipe, control, i);
    }
    put(text, is_list ? "]" : "");
}

char *recipe_text(const Recipe *recipe) {
    Writer text = writer_growing(TEXT_BYTES_MAX);
    put(&text, "{\n  \"version\": 1");
    for (const Control *control = CONTROLS; control < CONTROLS + EMITTER_KEY_COUNT; control++) {
        // A lifetime marks the file as an emitter, whatever else it has.
        if (!dial_is_default(recipe, (Dial){.control = control}) ||
            strcmp(control->name, "lifetime") == 0) {
            put_key(&text, recipe, control);
        }
    }
    writer_raw(&text, "\n}\n", sizeof "\n}\n");
    if (text.failed) {
        free(text.bytes);
        return NULL;
    }
    return (char *)text.bytes;
}
