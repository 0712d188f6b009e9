// One value of a recipe, read and changed as a number or as text.
#pragma once

#include "client/editor/controls.h"
#include "client/tools/exhibit_emitter.h"

enum { DIAL_TEXT_BYTES = TEXTURE_NAME_BYTES };

// Parts 0 to 2 are the numbers of a value. DIAL_WORD is a colour, a choice or a name.
enum { DIAL_TIME = 3, DIAL_WORD };

typedef struct {
    const Control *control;
    uint32_t part;
    uint32_t index; // Of a keyframe or a frame.
} Dial;

bool dial_is_color(Dial dial);
bool dial_is_set(const Recipe *recipe, Dial dial);     // False for an end value that is not given.
bool dial_is_default(const Recipe *recipe, Dial dial); // Of the whole key.
void dial_reset(Recipe *recipe, Dial dial);            // Likewise.

double dial_number(const Recipe *recipe, Dial dial);
void dial_set_number(Recipe *recipe, Dial dial, double number); // Held within its range.
void dial_turn(Recipe *recipe, Dial dial, double from, double steps);
uint32_t dial_color(const Recipe *recipe, Dial dial); // As 0xRRGGBBFF.

void dial_text(const Recipe *recipe, Dial dial, char out[DIAL_TEXT_BYTES]);
// No text takes away an end value or a frame.
MUST_USE Status dial_set_text(Recipe *recipe, Dial dial, const char *text, Error *error);
void dial_choose_next(Recipe *recipe, Dial dial); // Of a blend or a target.

// For sequences and frames. Adding gives the new one's index, and needs room for it.
const EmitterSequence *dial_sequence(const Recipe *recipe, Dial dial);
void dial_sample(const EmitterSequence *sequence, float time, float out[3]);
uint32_t dial_count(const Recipe *recipe, Dial dial);
bool dial_has_room(const Recipe *recipe, Dial dial);
uint32_t dial_add_keyframe(Recipe *recipe, Dial dial, float time); // On the line as it is.
uint32_t dial_add(Recipe *recipe, Dial dial); // In the widest gap, or after frame `index`.
void dial_remove(Recipe *recipe, Dial dial);
