#include "shared/node/appearance.h"

Appearance appearance_default(void) {
    return (Appearance){.numbers = {
                            [NUMBER_SCALE_X] = 1,
                            [NUMBER_SCALE_Y] = 1,
                            [NUMBER_ALPHA] = 1,
                            [NUMBER_ANCHOR_X] = 0.5F,
                            [NUMBER_ANCHOR_Y] = 0.5F,
                            [NUMBER_RED] = 1,
                            [NUMBER_GREEN] = 1,
                            [NUMBER_BLUE] = 1,
                        }};
}

void appearance_release(Appearance *appearance) {
    for (int field = 0; field < DECLARED_COUNT; field++) {
        blob_release(appearance->declared[field]);
        appearance->declared[field] = NULL;
    }
}
