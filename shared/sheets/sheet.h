// A sprite sheet as another tool wrote it: TexturePacker or Aseprite JSON, Sparrow or Starling XML,
// or a cocos2d property list. No pixels are decoded. A sheet never changes once it is read.
// This folder is part of the target "content", since the catalogue reads sheets.
#pragma once

#include <stdint.h>

#include "shared/base/array.h"
#include "shared/base/error.h"
#include "shared/content/catalog.h"
#include "shared/content/folder.h"

enum {
    SHEET_FILE_BYTES_MAX = 16 << 20,
    SHEET_FRAMES_MAX = 50000, // With aliases.
    SHEET_PAGES_MAX = 256,
    SHEET_TAGS_MAX = 10000,
    SHEET_STEPS_MAX = 1000000, // Of all tags together.
    SHEET_NAME_BYTES = 1024,   // Counts the terminating zero.
};

typedef struct {
    const FolderFile *image;
    int32_t width, height; // Of that image.
    float scale;           // Its pixels to a point, as the sheet says; 1 if it does not.
} SheetPage;

typedef struct {
    char *name; // As written, with any folders and extension.
    uint32_t page;
    CatalogRegion region; // `full_width` and `full_height` are the source's size, in pixels.
    float seconds;        // Zero if the sheet gives no duration.
    float pivot_x;        // From the source's top left, as parts of its size; 0.5 if none is given.
    float pivot_y;
    bool is_alias; // Another name for a frame before it.
} SheetFrame;

typedef enum {
    SHEET_FORWARD,
    SHEET_REVERSE,
    SHEET_PINGPONG,
    SHEET_PINGPONG_REVERSE,
} SheetDirection;

// An Aseprite tag, or a PixiJS animation.
typedef struct {
    char *name;
    uint32_t from, to; // These three are as written, and zero for a PixiJS animation.
    SheetDirection direction;
    uint32_t first_step, step_count; // In `steps`: one playing, with direction and repeat applied.
} SheetTag;

typedef struct {
    const char *name; // Of a frame, as written. It may be in another file of a multipack.
    uint32_t frame;   // Its index, or SHEET_ELSEWHERE.
} SheetStep;

#define SHEET_ELSEWHERE UINT32_MAX

typedef struct {
    const FolderFile *file;
    const char *format; // For people, such as "Aseprite JSON".
    ARRAY(SheetPage) pages;
    ARRAY(SheetFrame) frames; // In the file's order, and then the aliases. At least one.
    uint32_t frame_count;     // Without the aliases.
    ARRAY(SheetTag) tags;
    ARRAY(SheetStep) steps;
    ARRAY(const FolderFile *) related; // The other files of its multipack.
    ARRAY(char *) texts;               // Owns the names above.
} Sheet;

typedef struct {
    void (*warn)(void *context, const char *message); // May be NULL.
    void *context;
} SheetWarnings;

// `folder` must outlive the sheet. A file that is not a sheet, by its content, is no error: `*out`
// is then NULL, as it is on failure. The caller owns it otherwise.
MUST_USE Status sheet_read(const Folder *folder, const char *path, SheetWarnings warnings,
                           Sheet **out, Error *error);
void sheet_destroy(Sheet *sheet); // Accepts NULL.
