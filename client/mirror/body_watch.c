#include "client/mirror/body_watch.h"

#define PAUSE_SECONDS 0.1
#define PATIENCE_SECONDS 2.0 // The server ignores a request that reaches it just after another.

void body_watch_free(BodyWatch *watch) {
    array_free(&watch->outlines);
    array_free(&watch->arriving);
}

void body_watch_advance(BodyWatch *watch, Transport *transport, PeerId peer, double now) {
    if (!watch->is_wanted) {
        watch->outlines.count = watch->arriving.count = 0;
        watch->place = (SurveyPlace){0};
        watch->is_refused = watch->is_waiting = false;
    } else if (!watch->is_refused &&
               now >= watch->asked_at + (watch->is_waiting ? PATIENCE_SECONDS : PAUSE_SECONDS)) {
        survey_send_request(transport, peer, watch->place);
        watch->asked_at = now;
        watch->is_waiting = true;
    }
}

void body_watch_receive(BodyWatch *watch, Reader *reader) {
    SurveyPage page;
    Reader outlines = survey_read_page(reader, &page);
    if (*reader->failed || !watch->is_waiting || !survey_same_place(page.from, watch->place)) {
        return;
    }
    while (outlines.left > 0 && watch->arriving.count < BODY_WATCH_OUTLINES_MAX) {
        SurveyOutline outline;
        survey_read_outline(&outlines, &outline);
        if (*reader->failed || !array_push(&watch->arriving, outline)) {
            break;
        }
    }
    watch->place = page.next;
    watch->is_refused = page.outcome == SURVEY_REFUSED;
    watch->is_waiting = page.outcome == SURVEY_MORE_FOLLOW;
    if (survey_same_place(page.next, (SurveyPlace){0})) {
        const SurveyOutlines former = watch->outlines;
        watch->outlines = watch->arriving;
        watch->arriving = former;
        watch->arriving.count = 0;
    }
}
