// Where each of an emitter's keys is in the editor, and how it feels under the mouse.
#pragma once

#include "shared/node/emitter_keys.h"

typedef enum {
    PAGE_BIRTH,
    PAGE_LOOK,
    PAGE_MOTION,
    PAGE_ORBIT,
    PAGE_SCALE,
    PAGE_SPIN,
    PAGE_ALPHA,
    PAGE_COLOR,
    PAGE_COUNT,
} ControlPage;

typedef struct {
    const char *name; // Of its key.
    ControlPage page;
    float reach; // The value at which its bar is full. It is no limit.
    double step; // For each point of a drag.
    const char *hint;
} Control;

extern const char *const CONTROLS_PAGE_NAMES[PAGE_COUNT];
extern const Control CONTROLS[EMITTER_KEY_COUNT]; // In the order in which they are shown.

const EmitterKey *controls_key(const Control *control);
