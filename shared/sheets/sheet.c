#include "shared/sheets/sheet.h"

#include <string.h>

#include "shared/content/name.h"
#include "shared/content/plain_text.h"
#include "shared/content/plist.h"
#include "shared/sheets/reading.h"

enum { BRACKETS_MAX = 1000000 }; // Twenty for each of SHEET_FRAMES_MAX.

static bool mentions(const Blob *text, const char *word) {
    const size_t size = strlen(word);
    const uint8_t *end = text->bytes + text->size;
    for (const uint8_t *at = text->bytes; (at = memchr(at, word[0], (size_t)(end - at))); at++) {
        if ((size_t)(end - at) >= size && memcmp(at, word, size) == 0) {
            return true;
        }
    }
    return false;
}

static Status check_size(const Reading *reading) {
    const FolderFile *file = reading->sheet->file;
    return file->size <= SHEET_FILE_BYTES_MAX
               ? STATUS_OK
               : error_set(reading->error, STATUS_FULL, "%s: a sheet has at most %d MiB; split it",
                           file->path, SHEET_FILE_BYTES_MAX >> 20);
}

// Once parsed, an empty object takes a hundred times the room that it does in the file.
static Status check_brackets(const Reading *reading, const Blob *text) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < text->size; i++) {
        count += text->bytes[i] == '{' || text->bytes[i] == '[';
    }
    return count <= BRACKETS_MAX
               ? STATUS_OK
               : error_set(reading->error, STATUS_FULL,
                           "%s: a sheet has at most %d lists and objects; split it",
                           reading->sheet->file->path, BRACKETS_MAX);
}

static Status conclude(Reading *reading, Status status) {
    const Sheet *sheet = reading->sheet;
    if (status == STATUS_OK && sheet->format && sheet->frames.count == 0) {
        status = reading_fail(reading, "the sheet has no frames; export it again, or remove it");
    }
    return status == STATUS_OK ? status
                               : error_prefix(reading->error, status, "%s: ", sheet->file->path);
}

// A file that does not parse is a damaged sheet only if it has a sheet's words.
static Status read_json(Reading *reading, const Blob *file) {
    const char *path = reading->sheet->file->path;
    Blob *text = NULL;
    Status status = plain_text_decode(file->bytes, file->size, path, &text, reading->error);
    const Blob *words = text ? text : file;
    if (!mentions(words, "\"frames\"") ||
        !(mentions(words, "\"frame\"") || mentions(words, "\"meta\""))) {
        blob_release(text);
        return status == STATUS_NO_MEMORY ? status : STATUS_OK;
    }
    status = status == STATUS_OK ? check_size(reading) : status;
    status = status == STATUS_OK ? check_brackets(reading, words) : status;
    if (status == STATUS_OK) {
        json_error_t problem;
        json_t *root =
            json_loadb((const char *)words->bytes, words->size, JSON_REJECT_DUPLICATES, &problem);
        status = root ? conclude(reading, sheet_read_json(reading, root))
                      : reading_fail(reading, "%s:%d: %s; mend it there, or export it again", path,
                                     problem.line, problem.text);
        json_decref(root);
    }
    blob_release(text);
    return status;
}

static Status read_plist(Reading *reading, const Blob *file) {
    const char *path = reading->sheet->file->path;
    Blob *text = NULL;
    const bool is_text =
        plain_text_decode(file->bytes, file->size, path, &text, reading->error) == STATUS_OK;
    const bool may_be_sheet = mentions(file, "frames") || (is_text && mentions(text, "frames"));
    blob_release(text);
    if (!may_be_sheet) {
        return STATUS_OK;
    }
    json_t *root = NULL;
    Status status = check_size(reading);
    if (status == STATUS_OK) {
        status = plist_parse(file->bytes, file->size, path, &root, reading->error);
    }
    status = status == STATUS_OK ? conclude(reading, sheet_read_plist(reading, root)) : status;
    json_decref(root);
    return status;
}

static Status read_xml(Reading *reading, const Blob *file) {
    char root[XML_ROOT_BYTES];
    if (!xml_root_name(file->bytes, file->size, root) || strcmp(root, "TextureAtlas") != 0) {
        return STATUS_OK;
    }
    XmlDocument *document = NULL;
    Status status = check_size(reading);
    if (status == STATUS_OK) {
        status = xml_parse(file->bytes, file->size, reading->sheet->file->path, &document,
                           reading->error);
    }
    if (status == STATUS_OK) {
        status = conclude(reading, sheet_read_xml(reading, xml_root(document)));
    }
    xml_destroy(document);
    return status;
}

Status sheet_read(const Folder *folder, const char *path, SheetWarnings warnings, Sheet **out,
                  Error *error) {
    REQUIRE(folder && path && out && error);
    *out = NULL;
    Status (*const read)(Reading *, const Blob *) = name_has_suffix(path, ".json")    ? read_json
                                                    : name_has_suffix(path, ".xml")   ? read_xml
                                                    : name_has_suffix(path, ".plist") ? read_plist
                                                                                      : NULL;
    Blob *file = NULL;
    Status status = read ? folder_read(folder, path, &file, error) : STATUS_OK;
    if (!read || status != STATUS_OK) {
        return status;
    }
    Sheet *sheet = calloc(1, sizeof *sheet);
    if (sheet) {
        sheet->file = folder_find(folder, path);
        status = read(&(Reading){folder, sheet, warnings, .error = error}, file);
    } else {
        status = error_set(error, STATUS_NO_MEMORY, "no memory to read %s", path);
    }
    blob_release(file);
    if (status == STATUS_OK && sheet->format) {
        *out = sheet;
    } else {
        sheet_destroy(sheet);
    }
    return status;
}

void sheet_destroy(Sheet *sheet) {
    if (!sheet) {
        return;
    }
    for (uint32_t i = 0; i < sheet->texts.count; i++) {
        free(sheet->texts.items[i]);
    }
    array_free(&sheet->texts);
    array_free(&sheet->related);
    array_free(&sheet->steps);
    array_free(&sheet->tags);
    array_free(&sheet->frames);
    array_free(&sheet->pages);
    free(sheet);
}
