// The maker's panel over a running match: docs/inspector.md. It reads no clock, and does nothing
// unless the server agrees to be inspected. Each frame:
//
//     while (SDL_PollEvent(&event))
//         if (!inspector_handle(inspector, &event)) (offer it to the game);
//     (receive, handing control messages of unknown kinds to inspector_receive)
//     inspector_update(inspector, now);
//     stage_draw(stage, &picture); // Its StageOverlay calls inspector_draw.
//
// A click on the scene is worked out by the next inspector_draw, so no picture is kept.
#pragma once

#include <SDL.h>

#include "client/panel/form.h"
#include "protocol/message.h"

typedef struct Inspector Inspector;

typedef struct {
    bool (*send)(void *context, const void *bytes, size_t size); // One control message, reliably.
    void *context;
    bool is_open; // From the start.
} InspectorOptions;

Inspector *inspector_create(const InspectorOptions *options); // NULL when memory runs out.
void inspector_destroy(Inspector *inspector);                 // Accepts NULL.

// Takes any event, before anything else does. True if it was meant for the inspector and so for
// nobody else. The release of a key or a button never is.
bool inspector_handle(Inspector *inspector, const SDL_Event *event);

// A ControlHandler, whose context is an Inspector. It ignores the kinds that are not for it.
void inspector_receive(void *context, uint32_t kind, Reader *reader);

void inspector_update(Inspector *inspector, double now); // In seconds.
void inspector_draw(Inspector *inspector, const StageParts *parts);

bool inspector_is_typing(const Inspector *inspector);   // Whether SDL's text input should be on.
const Form *inspector_form(const Inspector *inspector); // What the last picture offered.
