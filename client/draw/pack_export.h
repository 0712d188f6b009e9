// Writes a pack as PNG pages, each with a JSON file in TexturePacker's "JSON (Hash)" format.
#pragma once

#include "client/draw/packing.h"

// The files are `base` with ".png" and ".json" added, and with "-0", "-1" and so on before that if
// there are several pages. A frame that has been cut up is an error, and then nothing is written.
MUST_USE Status pack_export(const PackingGroup *group, float density, const char *base,
                            Error *error);

// The path of one page's file. False if it is too long.
MUST_USE bool pack_export_path(const Pack *pack, const char *base, uint32_t page,
                               const char *extension, DiskPath *out);
