// For the targets whose files `juggler view` can show.
#pragma once

#include "tests/support/bundle.h"

// Decodes and packs the art of a bundle's first file, and draws two small pictures of it.
void viewing_draw(const Bundle *bundle);
