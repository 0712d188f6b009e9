// What the files of the catalogue share.
#pragma once

#include "shared/base/array.h"
#include "shared/content/catalog.h"
#include "shared/sheets/sheet.h"

// An image file or a frame of a sheet, and the texture that it would be.
typedef struct {
    char name[TEXTURE_NAME_BYTES];
    char atlas[TEXTURE_NAME_BYTES];
    uint32_t density;
    const FolderFile *file;
    const Sheet *sheet; // NULL for a file, which has none of what follows.
    const SheetFrame *frame;
    float scale;        // Pixels to a point.
    bool names_density; // With "@2x" or the like, which says more than a sheet's scale does.
} Claim;

typedef ARRAY(Claim) Claims;

typedef struct {
    Sheet *sheet;
    char atlas[TEXTURE_NAME_BYTES];
    uint32_t density; // That its name gives, or zero.
} NamedSheet;

typedef ARRAY(NamedSheet) NamedSheets;

// One of the names of a tag.
typedef struct {
    char *key;
    char atlas[TEXTURE_NAME_BYTES];
    bool is_whole_sheet;
    uint32_t first_step, step_count;
} TagEntry;

struct Catalog {
    ARRAY(CatalogTexture) textures;
    ARRAY(uint32_t) frames; // The numbers of those in atlases: by atlas, then in natural order.
    ARRAY(TagEntry) tags;   // By key.
    ARRAY(CatalogStep) steps;
};

// Reads each sheet of the folder. Free `out` with catalog_free_sheets, also on failure.
MUST_USE Status catalog_read_sheets(const Folder *folder, SheetWarnings warnings, NamedSheets *out,
                                    Error *error);
void catalog_free_sheets(NamedSheets *sheets);

// Replaces the claims of the sheets' images with those of their frames.
MUST_USE Status catalog_claim_frames(const NamedSheets *sheets, Claims *claims, Error *error);

// Where atlases share a name, puts each sheet's atlas before it. `claims` are sorted by name and
// atlas, and need sorting again afterwards.
MUST_USE Status catalog_tell_frames_apart(Claims *claims, Error *error);

// The texture that a frame has become, or zero. `index` is as in a SheetStep.
uint32_t catalog_find_frame(const Catalog *catalog, const NamedSheet *sheet, const char *written,
                            uint32_t index);

MUST_USE Status catalog_list_tags(Catalog *catalog, const NamedSheets *sheets,
                                  SheetWarnings warnings, Error *error);
