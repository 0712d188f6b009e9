// What the readers of the formats share. Their messages do not name the file; sheet_read adds it.
#pragma once

#include <jansson.h>

#include "shared/content/xml.h"
#include "shared/sheets/sheet.h"

// Each is reported once for a sheet, however many frames have it.
typedef enum {
    QUIRK_POLYGONS,
    QUIRK_BORDERS,
    QUIRK_SLICES,
    QUIRK_PREMULTIPLIED,
    QUIRK_NORMAL_MAP,
    QUIRK_FLIPPED,
    QUIRK_OVERHANG,
    QUIRK_GENERIC_XML,
} Quirk;

typedef struct {
    const Folder *folder;
    Sheet *sheet;
    SheetWarnings warnings;
    uint32_t quirks; // A bit for each that has been reported.
    Error *error;
} Reading;

// A frame as a format gives it, in pixels from the top left, before it is checked.
typedef struct {
    const char *name;
    double x, y;
    double width, height; // As it is shown.
    double left, top;
    double full_width, full_height; // Zero if it was not trimmed.
    bool is_turned;
    double seconds;
    bool has_pivot;
    double pivot_x, pivot_y; // As parts of the full size.
} FrameDraft;

#define reading_fail(reading, ...) error_set((reading)->error, STATUS_INVALID, __VA_ARGS__)

void reading_warn(Reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);
void reading_note(Reading *reading, Quirk quirk);

// The file at `path`, seen from the sheet's folder, or else the one of its last part there.
const FolderFile *reading_find(const Reading *reading, const char *path, bool *is_exact);

// `image` may be NULL. Frames belong to the page that was added last.
MUST_USE Status reading_add_page(Reading *reading, const char *image, double scale, bool is_only);
MUST_USE Status reading_add_frame(Reading *reading, FrameDraft draft);
MUST_USE Status reading_add_alias(Reading *reading, uint32_t frame, const char *name);

// Copies the name. Steps belong to the tag that was added last.
MUST_USE Status reading_add_tag(Reading *reading, const char *name, SheetTag tag);
MUST_USE Status reading_add_step(Reading *reading, uint32_t frame, const char *name_elsewhere);

// Each sets the sheet's `format` if the content is a sheet, and otherwise leaves it NULL.
MUST_USE Status sheet_read_json(Reading *reading, json_t *root);
MUST_USE Status sheet_read_plist(Reading *reading, json_t *root);
MUST_USE Status sheet_read_xml(Reading *reading, const XmlElement *root);

MUST_USE Status sheet_read_tags(Reading *reading, const json_t *tags);       // Aseprite's.
MUST_USE Status sheet_read_animations(Reading *reading, json_t *animations); // Those of PixiJS.
