// The outlines of bodies, which a client pages through in order to draw them. The server keeps no
// state for this: each request says where to go on from. docs/inspector.md gives the layout.
#pragma once

#include "protocol/message.h"
#include "shared/math/vec2.h"

enum { SURVEY_POINTS_MAX = 48, SURVEY_PAGES_PER_ANSWER = 16 };

typedef enum {
    SURVEYED_STATIC,
    SURVEYED_DYNAMIC,
    SURVEYED_SLEEPING,
    SURVEYED_STATES
} SurveyedState;

// Means something only to the server. All zero is both the start and the end.
typedef struct {
    uint32_t slot;
    uint32_t piece;
    uint32_t side;
} SurveyPlace;

// A circle around one point, or a line through several, in its body's space.
typedef struct {
    uint32_t node;
    SurveyedState state;
    float radius;
    uint32_t point_count;
    Vec2 points[SURVEY_POINTS_MAX];
} SurveyOutline;

typedef enum { SURVEY_MORE_FOLLOW, SURVEY_ANSWERED, SURVEY_REFUSED } SurveyOutcome;

typedef struct {
    SurveyOutcome outcome;
    SurveyPlace from;
    SurveyPlace next;
} SurveyPage;

enum { SURVEY_OUTLINE_BYTES_MAX = MESSAGE_BYTES_MAX - 48 }; // Of all those on one page.

static inline bool survey_same_place(SurveyPlace a, SurveyPlace b) {
    return a.slot == b.slot && a.piece == b.piece && a.side == b.side;
}

void survey_send_request(Transport *transport, PeerId peer, SurveyPlace from);
SurveyPlace survey_read_place(Reader *reader);

// `outlines` holds `count` of them, from survey_write_outline.
void survey_write_outline(Writer *writer, const SurveyOutline *outline);
void survey_send_page(Transport *transport, PeerId peer, SurveyPage page, const Writer *outlines,
                      uint32_t count);

Reader survey_read_page(Reader *reader, SurveyPage *out); // Gives a reader of its outlines.
void survey_read_outline(Reader *outlines, SurveyOutline *out);
