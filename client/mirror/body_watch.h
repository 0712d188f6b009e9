// Keeps asking the server for the outlines of bodies, for as long as they are wanted.
#pragma once

#include "protocol/survey.h"
#include "shared/base/array.h"

enum { BODY_WATCH_OUTLINES_MAX = 65536 }; // More are left out.

typedef ARRAY(SurveyOutline) SurveyOutlines;

// All zero is one that is off. Callers set the first field, and read the next two.
typedef struct {
    bool is_wanted;
    bool is_refused;
    SurveyOutlines outlines; // Of the last whole survey.

    SurveyOutlines arriving;
    SurveyPlace place;
    double asked_at;
    bool is_waiting;
} BodyWatch;

void body_watch_free(BodyWatch *watch);
void body_watch_advance(BodyWatch *watch, Transport *transport, PeerId peer, double now);
void body_watch_receive(BodyWatch *watch, Reader *reader); // A MESSAGE_SURVEY.
