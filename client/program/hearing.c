#include "client/program/hearing.h"

static Sight sight_of(const Viewport *viewport, Space space) {
    const Box box = viewport_sight(viewport, space);
    return (Sight){{(box.left + box.right) / 2, (box.bottom + box.top) / 2},
                   {box.right - box.left, box.top - box.bottom}};
}

void hearing_play(Speaker *speaker, const Stage *stage, const Picture *picture) {
    const Viewport viewport = stage_viewport(stage);
    const Listener listener = {sight_of(&viewport, SPACE_SCENE), sight_of(&viewport, SPACE_SCREEN)};
    speaker_play(speaker, picture, &listener);
}
