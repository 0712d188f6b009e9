#include "client/editor/dial.h"

#include <float.h>

#include "shared/base/utf8.h"
#include "shared/content/numeral.h"

static const char *const BLENDS[BLEND_COUNT + 1] = {"alpha", "add", "multiply", "replace",
                                                    "the node's"};
static const char *const TARGETS[TARGET_NODE] = {"scene", "self", "parent"};

static const void *field_of(const Emitter *emitter, Dial dial) {
    return (const char *)emitter + controls_key(dial.control)->offset;
}

const EmitterSequence *dial_sequence(const Recipe *recipe, Dial dial) {
    return field_of(&recipe->emitter, dial);
}

static const float *numbers_of(const Recipe *recipe, Dial dial) {
    return controls_key(dial.control)->kind == KEY_SEQUENCE
               ? dial_sequence(recipe, dial)->values[dial.index]
               : field_of(&recipe->emitter, dial);
}

bool dial_is_color(Dial dial) {
    const EmitterKey *key = controls_key(dial.control);
    return dial.part != DIAL_TIME &&
           (key->kind == KEY_COLOR || (key->kind == KEY_SEQUENCE && key->width == 3));
}

bool dial_is_set(const Recipe *recipe, Dial dial) {
    const EmitterKeyKind kind = controls_key(dial.control)->kind;
    return (kind != KEY_NUMBERS && kind != KEY_COLOR) ||
           *numbers_of(recipe, dial) != EMITTER_NO_END;
}

bool dial_is_default(const Recipe *recipe, Dial dial) {
    const Emitter defaults = emitter_keys_defaults();
    return memcmp(field_of(&recipe->emitter, dial), field_of(&defaults, dial),
                  controls_key(dial.control)->size) == 0;
}

void dial_reset(Recipe *recipe, Dial dial) {
    const Emitter defaults = emitter_keys_defaults();
    const EmitterKey *key = controls_key(dial.control);
    memcpy((char *)&recipe->emitter + key->offset, field_of(&defaults, dial), key->size);
    if (key->kind == KEY_FRAMES) {
        memset(recipe->textures, 0, sizeof recipe->textures);
    }
}

double dial_number(const Recipe *recipe, Dial dial) {
    if (controls_key(dial.control)->kind == KEY_WHOLE) {
        return *(const uint32_t *)field_of(&recipe->emitter, dial);
    }
    if (dial.part == DIAL_TIME) {
        return (double)dial_sequence(recipe, dial)->times[dial.index];
    }
    if (!dial_is_set(recipe, dial)) {
        return dial_is_color(dial) ? (double)recipe->emitter.color[dial.part] : 0;
    }
    return (double)numbers_of(recipe, dial)[dial.part];
}

typedef struct {
    double lowest, highest;
} Limits;

// A keyframe stays between its neighbours.
static Limits limits_of(const Recipe *recipe, Dial dial) {
    const EmitterKey *key = controls_key(dial.control);
    if (dial.part != DIAL_TIME) {
        return (Limits){(double)key->lowest,
                        key->kind == KEY_WHOLE ? UINT32_MAX : (double)key->highest};
    }
    const EmitterSequence *sequence = dial_sequence(recipe, dial);
    return (Limits){dial.index > 0 ? (double)sequence->times[dial.index - 1] : 0,
                    dial.index + 1 < sequence->count ? (double)sequence->times[dial.index + 1] : 1};
}

void dial_set_number(Recipe *recipe, Dial dial, double number) {
    const EmitterKey *key = controls_key(dial.control);
    const Limits limits = limits_of(recipe, dial);
    void *field = (char *)&recipe->emitter + key->offset;
    number = fmin(fmax(number, limits.lowest), limits.highest) + 0.0; // Which is never minus zero.
    if (key->kind == KEY_WHOLE) {
        *(uint32_t *)field = (uint32_t)round(number);
    } else if (dial.part == DIAL_TIME) {
        ((EmitterSequence *)field)->times[dial.index] = (float)number;
    } else {
        float *numbers =
            key->kind == KEY_SEQUENCE ? ((EmitterSequence *)field)->values[dial.index] : field;
        if (!dial_is_set(recipe, dial) && dial_is_color(dial)) {
            memcpy(numbers, recipe->emitter.color, sizeof recipe->emitter.color);
        }
        // A file holds a byte of each colour, and what is seen must be what is saved.
        numbers[dial.part] = dial_is_color(dial) ? (float)round(number * 255) / 255 : (float)number;
    }
}

void dial_turn(Recipe *recipe, Dial dial, double from, double steps) {
    const double step = dial.part == DIAL_TIME ? 0.01
                        : dial_is_color(dial)  ? 1.0 / 255
                                               : dial.control->step;
    const double grain = step / 10;
    dial_set_number(recipe, dial, round((from + steps * step) / grain) * grain);
}

uint32_t dial_color(const Recipe *recipe, Dial dial) {
    uint32_t color = 0;
    for (dial.part = 0; dial.part < 3; dial.part++) {
        color = color << 8 | (uint32_t)round(dial_number(recipe, dial) * 255);
    }
    return color << 8 | 0xFF;
}

// The shortest that reads back the same.
static void spell(float number, char out[DIAL_TEXT_BYTES]) {
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        double back = 0;
        snprintf(out, DIAL_TEXT_BYTES, "%.*g", digits, (double)number);
        if (numeral_parse(out, &back) && (float)back == number) {
            return;
        }
    }
}

void dial_text(const Recipe *recipe, Dial dial, char out[DIAL_TEXT_BYTES]) {
    const EmitterKeyKind kind = controls_key(dial.control)->kind;
    if (!dial_is_set(recipe, dial)) {
        out[0] = '\0';
    } else if (kind == KEY_FRAMES) {
        utf8_copy(out, DIAL_TEXT_BYTES, recipe->textures[dial.index]);
    } else if (kind == KEY_BLEND) {
        utf8_copy(out, DIAL_TEXT_BYTES, BLENDS[recipe->emitter.blend]);
    } else if (kind == KEY_TARGET) {
        utf8_copy(out, DIAL_TEXT_BYTES, TARGETS[recipe->emitter.target.kind]);
    } else if (kind == KEY_WHOLE) {
        snprintf(out, DIAL_TEXT_BYTES, "%.0f", dial_number(recipe, dial));
    } else if (dial.part == DIAL_WORD) {
        snprintf(out, DIAL_TEXT_BYTES, "#%06x", dial_color(recipe, dial) >> 8);
    } else {
        spell((float)dial_number(recipe, dial), out);
    }
}

static Status set_color(Recipe *recipe, Dial dial, const char *text, Error *error) {
    text += text[0] == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6) {
        return error_set(error, STATUS_INVALID, "%s: give a colour such as #ff8000",
                         dial.control->name);
    }
    const unsigned long bits = strtoul(text, NULL, 16);
    for (dial.part = 0; dial.part < 3; dial.part++) {
        dial_set_number(recipe, dial, (double)(bits >> (16 - 8 * dial.part) & 0xFF) / 255);
    }
    return STATUS_OK;
}

static Status set_name(Recipe *recipe, Dial dial, const char *text, Error *error) {
    if (strlen(text) >= TEXTURE_NAME_BYTES) {
        return error_set(error, STATUS_FULL, "textures: give a name of at most %d bytes",
                         TEXTURE_NAME_BYTES - 1);
    }
    if (!text[0]) {
        dial_remove(recipe, dial);
        return STATUS_OK;
    }
    const uint32_t index = dial_count(recipe, dial) ? dial.index : dial_add(recipe, dial);
    memset(recipe->textures[index], 0, TEXTURE_NAME_BYTES);
    utf8_copy(recipe->textures[index], TEXTURE_NAME_BYTES, text);
    return STATUS_OK;
}

Status dial_set_text(Recipe *recipe, Dial dial, const char *text, Error *error) {
    const EmitterKey *key = controls_key(dial.control);
    if (key->kind == KEY_FRAMES) {
        return set_name(recipe, dial, text, error);
    }
    if (!text[0] && emitter_keys_drop_end(&recipe->emitter, key)) {
        return STATUS_OK;
    }
    if (dial.part == DIAL_WORD) {
        return set_color(recipe, dial, text, error);
    }
    const Limits limits = limits_of(recipe, dial);
    double number = 0;
    // As in a file, "1,000" could mean either of two numbers.
    if (strchr(text, ',') || !numeral_parse(text, &number) || fabs(number) > UINT32_MAX ||
        (float)number < (float)limits.lowest || (float)number > (float)limits.highest) {
        return error_set(error, STATUS_INVALID,
                         "%s: give a number from %.7g to %.7g, with no commas", key->name,
                         limits.lowest, limits.highest);
    }
    dial_set_number(recipe, dial, number);
    return STATUS_OK;
}

void dial_choose_next(Recipe *recipe, Dial dial) {
    Emitter *emitter = &recipe->emitter;
    if (controls_key(dial.control)->kind == KEY_BLEND) {
        emitter->blend = (emitter->blend + 1) % (BLEND_COUNT + 1);
    } else {
        emitter->target.kind = (EmitterTargetKind)((emitter->target.kind + 1) % TARGET_NODE);
    }
}
