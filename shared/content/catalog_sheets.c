// Names the frames of a game's sheets.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/utf8.h"
#include "shared/content/catalog_parts.h"
#include "shared/content/name.h"

// A client makes each frame at its full size, however little of it the sheet holds.
static const uint64_t FRAME_PIXELS_MAX = 1 << 30;

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to list the sheets");
}

// Cuts off "@2x" or the like, and gives its number, or zero.
static uint32_t cut_density(char *name) {
    const size_t size = strlen(name);
    if (size <= 3 || !(name_has_suffix(name, "@1x") || name_has_suffix(name, "@2x") ||
                       name_has_suffix(name, "@3x"))) {
        return 0;
    }
    name[size - 3] = '\0';
    return (uint32_t)(name[size - 2] - '0');
}

static void cut_page_number(char *name) {
    char *end = name + strlen(name);
    while (end > name && end[-1] >= '0' && end[-1] <= '9') {
        end--;
    }
    end -= *end && end > name && strchr("-_ .", end[-1]);
    if (end > name) {
        *end = '\0';
    }
}

static void copy_stem(const FolderFile *file, char out[FOLDER_PATH_BYTES]) {
    const char *slash = strrchr(file->path, '/');
    utf8_copy(out, FOLDER_PATH_BYTES, slash ? slash + 1 : file->path);
    char *dot = strrchr(out, '.');
    if (dot) {
        *dot = '\0';
    }
}

// "hero-0@2x.json" and "hero@2x-0.json" are both pages of "hero", if they are of a multipack.
static Status name_sheet(NamedSheet *named, Error *error) {
    const Sheet *sheet = named->sheet;
    char stem[FOLDER_PATH_BYTES];
    copy_stem(sheet->file, stem);
    named->density = cut_density(stem);
    if (sheet->related.count > 0) {
        cut_page_number(stem);
        named->density = named->density ? named->density : cut_density(stem);
    }
    if (name_has_suffix(stem, ".atlas")) {
        stem[strlen(stem) - strlen(".atlas")] = '\0';
    }
    if (!utf8_copy(named->atlas, sizeof named->atlas, stem) || !utf8_is_valid(stem, strlen(stem))) {
        return error_set(error, STATUS_INVALID,
                         "%s: the name of a sheet is at most %d bytes of UTF-8; rename it",
                         sheet->file->path, TEXTURE_NAME_BYTES - 1);
    }
    copy_stem(sheet->pages.items[0].image, stem);
    named->density = named->density ? named->density : cut_density(stem);
    return STATUS_OK;
}

Status catalog_read_sheets(const Folder *folder, SheetWarnings warnings, NamedSheets *out,
                           Error *error) {
    Status status = STATUS_OK;
    uint32_t frames = 0, tags = 0, steps = 0;
    for (uint32_t i = 0; status == STATUS_OK && i < folder_file_count(folder); i++) {
        const char *path = folder_file(folder, i)->path;
        Sheet *sheet = NULL;
        status = sheet_read(folder, path, warnings, &sheet, error);
        if (!sheet) {
            continue;
        }
        if (!array_push(out, (NamedSheet){.sheet = sheet})) {
            sheet_destroy(sheet);
            return no_memory(error);
        }
        frames += sheet->frames.count;
        tags += sheet->tags.count;
        steps += sheet->steps.count;
        status = frames <= TEXTURE_DENSITY_MAX * CATALOG_TEXTURES_MAX &&
                         tags <= CATALOG_TEXTURES_MAX && steps <= SHEET_STEPS_MAX
                     ? name_sheet(&out->items[out->count - 1], error)
                     : error_set(error, STATUS_FULL,
                                 "%s: with this, the game's sheets pass %d frames or tags, or %d "
                                 "steps of tags; remove some",
                                 path, CATALOG_TEXTURES_MAX, SHEET_STEPS_MAX);
    }
    return status;
}

void catalog_free_sheets(NamedSheets *sheets) {
    for (uint32_t i = 0; i < sheets->count; i++) {
        sheet_destroy(sheets->items[i].sheet);
    }
    array_free(sheets);
}

// Gives the density that the name ends in, or zero.
static uint32_t name_frame(const NamedSheet *sheet, const char *written, uint32_t index,
                           char out[SHEET_NAME_BYTES]) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg",    ".svg",  ".gif",
                                             ".bmp", ".tga", ".tif",     ".tiff", ".webp",
                                             ".psd", ".ase", ".aseprite"};
    utf8_copy(out, SHEET_NAME_BYTES, written);
    for (char *slash = strchr(out, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    char *dot = strrchr(out, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++) {
        *dot = name_compare(dot, extensions[i]) == 0 ? '\0' : *dot;
    }
    if (!out[0]) {
        snprintf(out, SHEET_NAME_BYTES, "%s %u", sheet->atlas, index);
    }
    return cut_density(out);
}

static Status name_too_long(const Sheet *sheet, const char *name, Error *error) {
    return error_set(error, STATUS_INVALID,
                     "%s: frame \"%.200s\": a texture's name has at most %d bytes; shorten it",
                     sheet->file->path, name, TEXTURE_NAME_BYTES - 1);
}

static Status claim_frame(const NamedSheet *named, uint32_t index, Claims *claims, Error *error) {
    const SheetFrame *frame = &named->sheet->frames.items[index];
    const SheetPage *page = &named->sheet->pages.items[frame->page];
    char name[SHEET_NAME_BYTES];
    const uint32_t own_density = name_frame(named, frame->name, index, name);
    const uint32_t density = named->density ? named->density : own_density;
    Claim claim = {.file = page->image,
                   .sheet = named->sheet,
                   .frame = frame,
                   .scale = density ? (float)density : page->scale,
                   .names_density = density != 0};
    claim.density = (uint32_t)fminf(fmaxf(roundf(claim.scale), 1), TEXTURE_DENSITY_MAX);
    memcpy(claim.atlas, named->atlas, sizeof claim.atlas);
    if (!utf8_copy(claim.name, sizeof claim.name, name)) {
        return name_too_long(named->sheet, name, error);
    }
    return array_push(claims, claim) ? STATUS_OK : no_memory(error);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Status drop_pages(const NamedSheets *sheets, Claims *claims, Error *error) {
    ARRAY(const char *) pages = {0};
    for (uint32_t i = 0; i < sheets->count; i++) {
        const Sheet *sheet = sheets->items[i].sheet;
        for (uint32_t page = 0; page < sheet->pages.count; page++) {
            if (!array_push(&pages, sheet->pages.items[page].image->path)) {
                array_free(&pages);
                return no_memory(error);
            }
        }
    }
    if (pages.count > 0) {
        qsort(pages.items, pages.count, sizeof *pages.items, compare_paths);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < claims->count; i++) {
            if (!bsearch(&claims->items[i].file->path, pages.items, pages.count,
                         sizeof *pages.items, compare_paths)) {
                claims->items[kept++] = claims->items[i];
            }
        }
        claims->count = kept;
    }
    array_free(&pages);
    return STATUS_OK;
}

Status catalog_claim_frames(const NamedSheets *sheets, Claims *claims, Error *error) {
    Status status = drop_pages(sheets, claims, error);
    uint64_t pixels = 0;
    for (uint32_t i = 0; status == STATUS_OK && i < sheets->count; i++) {
        const Sheet *sheet = sheets->items[i].sheet;
        for (uint32_t frame = 0; status == STATUS_OK && frame < sheet->frames.count; frame++) {
            const CatalogRegion *region = &sheet->frames.items[frame].region;
            pixels += (uint64_t)region->full_width * (uint64_t)region->full_height;
            status = claim_frame(&sheets->items[i], frame, claims, error);
        }
        if (status == STATUS_OK && pixels > FRAME_PIXELS_MAX) {
            return error_set(error, STATUS_FULL,
                             "%s: with this, the untrimmed frames of the game's sheets pass %d "
                             "million pixels; use fewer or smaller ones",
                             sheet->file->path, (int)(FRAME_PIXELS_MAX / 1000000));
        }
    }
    return status;
}

static bool qualify(const char *atlas, const char *name, char out[TEXTURE_NAME_BYTES]) {
    char joined[TEXTURE_NAME_BYTES + SHEET_NAME_BYTES];
    snprintf(joined, sizeof joined, "%s/%s", atlas, name);
    return utf8_copy(out, TEXTURE_NAME_BYTES, joined);
}

Status catalog_tell_frames_apart(Claims *claims, Error *error) {
    Claim *all = claims->items;
    for (uint32_t first = 0, end = 0; first < claims->count; first = end) {
        bool is_shared = false;
        for (end++; end < claims->count && name_compare(all[end].name, all[first].name) == 0;
             end++) {
            is_shared |= all[end - 1].atlas[0] && name_compare(all[end - 1].atlas, all[end].atlas);
        }
        for (Claim *claim = &all[first]; is_shared && claim < &all[end]; claim++) {
            if (claim->sheet && !qualify(claim->atlas, claim->name, claim->name)) {
                return name_too_long(claim->sheet, claim->name, error);
            }
        }
    }
    return STATUS_OK;
}

uint32_t catalog_find_frame(const Catalog *catalog, const NamedSheet *sheet, const char *written,
                            uint32_t index) {
    char name[SHEET_NAME_BYTES], qualified[TEXTURE_NAME_BYTES];
    name_frame(sheet, written, index, name);
    const uint32_t plain = catalog_find(catalog, name);
    if (plain && name_compare(catalog_texture(catalog, plain)->atlas, sheet->atlas) == 0) {
        return plain;
    }
    const uint32_t own =
        qualify(sheet->atlas, name, qualified) ? catalog_find(catalog, qualified) : 0;
    return own ? own : plain;
}
