// The tags of a game's sheets, as lists of textures.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/suggest.h"
#include "shared/content/catalog_parts.h"
#include "shared/content/name.h"

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to list the sheets' tags");
}

static bool add_key(Catalog *catalog, TagEntry entry, const char *key) {
    entry.key = strdup(key);
    if (!entry.key || !array_push(&catalog->tags, entry)) {
        free(entry.key);
        return false;
    }
    return true;
}

static TagEntry begin_entry(const Catalog *catalog, const NamedSheet *named, uint32_t step_count) {
    TagEntry entry = {.first_step = catalog->steps.count, .step_count = step_count};
    memcpy(entry.atlas, named->atlas, sizeof entry.atlas);
    return entry;
}

static Status add_step(Catalog *catalog, const NamedSheet *named, SheetStep step, Error *error) {
    const float seconds =
        step.frame == SHEET_ELSEWHERE ? 0 : named->sheet->frames.items[step.frame].seconds;
    const CatalogStep added = {catalog_find_frame(catalog, named, step.name, step.frame),
                               (uint32_t)llround((double)seconds * 1e6)};
    if (added.texture == 0) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no frame \"%.128s\"; put all of its multipack in the game",
                         step.name);
    }
    return array_push(&catalog->steps, added) ? STATUS_OK : no_memory(error);
}

static Status add_tag(Catalog *catalog, const NamedSheet *named, const SheetTag *tag,
                      Error *error) {
    const TagEntry entry = begin_entry(catalog, named, tag->step_count);
    for (uint32_t i = 0; i < tag->step_count; i++) {
        const Status status =
            add_step(catalog, named, named->sheet->steps.items[tag->first_step + i], error);
        if (status != STATUS_OK) {
            return error_prefix(error, status,
                                "%s: animation \"%.128s\": ", named->sheet->file->path, tag->name);
        }
    }
    char qualified[TEXTURE_NAME_BYTES + SHEET_NAME_BYTES];
    snprintf(qualified, sizeof qualified, "%s/%s", named->atlas, tag->name);
    return add_key(catalog, entry, tag->name) && add_key(catalog, entry, qualified)
               ? STATUS_OK
               : no_memory(error);
}

// An Aseprite file with one animation seldom has a tag.
static Status add_whole_sheet(Catalog *catalog, const NamedSheet *named, Error *error) {
    const Sheet *sheet = named->sheet;
    TagEntry entry = begin_entry(catalog, named, sheet->frame_count);
    entry.is_whole_sheet = true;
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < sheet->frame_count; i++) {
        status = add_step(catalog, named, (SheetStep){sheet->frames.items[i].name, i}, error);
    }
    return status != STATUS_OK || add_key(catalog, entry, named->atlas) ? status : no_memory(error);
}

static int compare_entries(const void *a, const void *b) {
    const TagEntry *first = a, *second = b;
    int order = name_compare(first->key, second->key);
    order = order ? order : first->is_whole_sheet - second->is_whole_sheet;
    order = order ? order : name_compare(first->atlas, second->atlas);
    return order ? order : (int)first->first_step - (int)second->first_step;
}

// Keeps the first of a name in each atlas. A sheet at another density has the same tags again.
static void drop_repeats(Catalog *catalog, SheetWarnings warnings) {
    TagEntry *tags = catalog->tags.items;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < catalog->tags.count; i++) {
        const TagEntry *last = &tags[kept - 1], entry = tags[i];
        if (name_compare(last->key, entry.key) != 0 ||
            name_compare(last->atlas, entry.atlas) != 0) {
            tags[kept++] = entry;
            continue;
        }
        const bool is_same =
            last->step_count == entry.step_count &&
            memcmp(&catalog->steps.items[last->first_step], &catalog->steps.items[entry.first_step],
                   entry.step_count * sizeof(CatalogStep)) == 0;
        if (!is_same && !entry.is_whole_sheet && strchr(entry.key, '/') && warnings.warn) {
            Error warning;
            error_format(&warning, "two tags are \"%s\", and the first is used; rename one",
                         entry.key);
            warnings.warn(warnings.context, warning.message);
        }
        free(entry.key);
    }
    catalog->tags.count = kept;
}

Status catalog_list_tags(Catalog *catalog, const NamedSheets *sheets, SheetWarnings warnings,
                         Error *error) {
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < sheets->count; i++) {
        const NamedSheet *named = &sheets->items[i];
        if (named->sheet->frames.items[0].seconds > 0) {
            status = add_whole_sheet(catalog, named, error);
        }
        for (uint32_t tag = 0; status == STATUS_OK && tag < named->sheet->tags.count; tag++) {
            status = add_tag(catalog, named, &named->sheet->tags.items[tag], error);
        }
    }
    if (status == STATUS_OK && catalog->tags.count > 0) {
        qsort(catalog->tags.items, catalog->tags.count, sizeof(TagEntry), compare_entries);
        drop_repeats(catalog, warnings);
    }
    return status;
}

static Status explain_absence(const Catalog *catalog, const char *name, Error *error) {
    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < catalog->tags.count; i++) {
        suggest_offer(&suggestion, catalog->tags.items[i].key);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND, "no sheet has a tag \"%s\"; did you mean \"%s\"?",
                         name, suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "no sheet has a tag \"%s\"; export the sheet with its tags, or give a list of "
                     "textures",
                     name);
}

const char *catalog_tag_name(const Catalog *catalog, uint32_t index) {
    return index < catalog->tags.count ? catalog->tags.items[index].key : NULL;
}

Status catalog_tag(const Catalog *catalog, const char *name, CatalogTag *out, Error *error) {
    const TagEntry *tags = catalog->tags.items;
    uint32_t low = 0;
    for (uint32_t high = catalog->tags.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (name_compare(tags[middle].key, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == catalog->tags.count || name_compare(tags[low].key, name) != 0) {
        return explain_absence(catalog, name, error);
    }
    if (low + 1 < catalog->tags.count && !tags[low + 1].is_whole_sheet &&
        name_compare(tags[low + 1].key, name) == 0) {
        return error_set(
            error, STATUS_INVALID,
            "several sheets have a tag \"%s\"; say which, as in \"%s/%s\" or \"%s/%s\"", name,
            tags[low].atlas, name, tags[low + 1].atlas, name);
    }
    *out = (CatalogTag){&catalog->steps.items[tags[low].first_step], tags[low].step_count};
    return STATUS_OK;
}
