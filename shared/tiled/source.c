#include <ctype.h>
#include <string.h>

#include "shared/content/plain_text.h"
#include "shared/tiled/element.h"

enum { JSON_VALUES_MAX = 1 << 22, JSON_DEPTH_MAX = 128, LONG_ARRAY_BYTES = 64 };

#define SPACES " \t\n"

// From an opening quote to just past the closing one, or to the end of the text.
static const char *skip_string(const char *text) {
    for (text++;; text += 2) {
        text += strcspn(text, "\"\\");
        if (text[0] != '\\' || text[1] == '\0') {
            return text + (text[0] != '\0');
        }
    }
}

static bool is_quoted(const char *start, const char *end, const char *word) {
    const size_t length = strlen(word);
    return (size_t)(end - start) == length + 2 && memcmp(start + 1, word, length) == 0;
}

// Goes by the keys of the outermost object without parsing, so that a file that is cut short is
// still known for what it is, and gets its error.
static MapFileKind kind_of_json(const char *text) {
    enum { LAYERS = 1, OF_MAP = 2, TILE_SIZE = 4, OF_TILESET = 8, OBJECT = 16, TEMPLATE = 32 };
    static const struct {
        const char *key;
        unsigned sign;
    } SIGNS[] = {{"layers", LAYERS},      {"infinite", OF_MAP},      {"tilesets", OF_MAP},
                 {"renderorder", OF_MAP}, {"tilewidth", TILE_SIZE},  {"tiles", OF_TILESET},
                 {"image", OF_TILESET},   {"tilecount", OF_TILESET}, {"object", OBJECT}};
    unsigned seen = 0;
    long depth = 0;
    if (text[strspn(text, SPACES)] != '{') {
        return MAP_FILE_NONE;
    }
    while (*(text += strcspn(text, "\"{}[]"))) {
        if (*text != '"') {
            depth += *text == '{' || *text == '[' ? 1 : -1;
            text++;
            continue;
        }
        const char *start = text;
        text = skip_string(text);
        const bool is_key = text[strspn(text, SPACES)] == ':';
        for (size_t i = 0; i < COUNT_OF(SIGNS) && depth == 1 && is_key; i++) {
            seen |= is_quoted(start, text, SIGNS[i].key) ? SIGNS[i].sign : 0;
        }
        seen |= depth == 1 && !is_key && is_quoted(start, text, "template") ? TEMPLATE : 0;
    }
    if (seen & LAYERS) {
        return seen & (OF_MAP | TILE_SIZE) ? MAP_FILE_MAP : MAP_FILE_NONE;
    }
    if (seen & TILE_SIZE && seen & OF_TILESET) {
        return MAP_FILE_TILESET;
    }
    return seen & OBJECT && seen & TEMPLATE ? MAP_FILE_TEMPLATE : MAP_FILE_NONE;
}

static MapFileKind kind_of_root(const char *name) {
    static const char *const ROOTS[] = {"map", "tileset", "template"};
    for (size_t i = 0; i < COUNT_OF(ROOTS); i++) {
        if (strcmp(name, ROOTS[i]) == 0) {
            return (MapFileKind)(MAP_FILE_MAP + i);
        }
    }
    return MAP_FILE_NONE;
}

static MapFileKind kind_of_extension(const char *path) {
    static const char *const EXTENSIONS[] = {".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        if (loader_has_extension(path, EXTENSIONS[i])) {
            return (MapFileKind)(MAP_FILE_MAP + i / 2);
        }
    }
    return MAP_FILE_NONE;
}

MapFileKind map_file_kind(const Folder *folder, const char *path) {
    const bool is_json = loader_has_extension(path, ".json");
    if (!is_json && !loader_has_extension(path, ".xml")) {
        return kind_of_extension(path);
    }
    Blob *file;
    Error unwanted;
    if ((is_json ? folder_read_text : folder_read)(folder, path, &file, &unwanted) != STATUS_OK) {
        return MAP_FILE_NONE;
    }
    char root[XML_ROOT_BYTES];
    MapFileKind kind = MAP_FILE_NONE;
    if (is_json) {
        kind = kind_of_json((const char *)file->bytes);
    } else if (xml_root_name(file->bytes, file->size, root)) {
        kind = kind_of_root(root);
    }
    blob_release(file);
    return kind;
}

// As JSON values, a million cells take some 40 MB and most of a load's time. So `: [1, 2, ...]`
// after "data" is rewritten as one string of CSV, followed by the line breaks that it held.
// Changes nothing unless `*text` is at a long array of plain numbers.
static void quote_cells(const char **text, char **out) {
    const char *first = *text + strspn(*text, ":" SPACES);
    const size_t length = *first == '[' ? strspn(first + 1, "0123456789," SPACES) : 0;
    if (length < LONG_ARRAY_BYTES || first[length + 1] != ']') {
        return;
    }
    char *next = (char *)memcpy(*out, *text, (size_t)(first - *text)) + (first - *text);
    size_t lines = 0;
    *next++ = '"';
    for (size_t i = 1; i <= length; i++) {
        lines += first[i] == '\n';
        if (first[i] > ' ') {
            *next++ = first[i];
        } else if (isdigit((unsigned char)next[-1])) {
            *next++ = ' ';
        }
    }
    *next++ = '"';
    *out = (char *)memset(next, '\n', lines) + lines;
    *text = first + length + 2;
}

// Also refuses what would be too costly to parse. `out` has twice the room of `text`.
static Status prepare_json(const char *text, const char *path, char *out, Error *error) {
    long values = 0, depth = 0, line = 1;
    while (*text) {
        if (*text == '"') {
            const char *start = text;
            text = skip_string(text);
            out = (char *)memcpy(out, start, (size_t)(text - start)) + (text - start);
            if (is_quoted(start, text, "data")) {
                quote_cells(&text, &out);
            }
            continue;
        }
        const char byte = *out++ = *text++;
        const bool opens = byte == '{' || byte == '[';
        line += byte == '\n';
        values += opens || byte == ',';
        depth += opens - (byte == '}' || byte == ']');
        if (values > JSON_VALUES_MAX || depth > JSON_DEPTH_MAX) {
            return error_set(error, STATUS_FULL,
                             "%s:%ld: it has over %d values besides cells, or is nested over %d "
                             "deep; make it smaller",
                             path, line, JSON_VALUES_MAX, JSON_DEPTH_MAX);
        }
    }
    *out = '\0';
    return STATUS_OK;
}

static Status parse_json(const Blob *file, Source *source, Error *error) {
    Blob *text;
    Status status = plain_text_decode(file->bytes, file->size, source->path, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    char *prepared = malloc(2 * (size_t)text->size + 1);
    status = prepared
                 ? prepare_json((const char *)text->bytes, source->path, prepared, error)
                 : error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", source->path);
    blob_release(text);
    if (status == STATUS_OK) {
        json_error_t fault;
        source->root.json = json_loads(prepared, 0, &fault);
        if (source->root.json) {
            const MapFileKind kind = kind_of_json(prepared);
            source->kind = kind != MAP_FILE_NONE ? kind : kind_of_extension(source->path);
        } else {
            status = error_set(error, STATUS_INVALID, "%s:%d: %s; mend the JSON there",
                               source->path, fault.line, fault.text);
        }
    }
    free(prepared);
    return status;
}

// By the first mark of either syntax, in any encoding, and only then by the extension.
static bool is_xml(const Blob *file, const char *path) {
    for (uint32_t i = 0; i < file->size; i++) {
        if (file->bytes[i] == '<' || file->bytes[i] == '{' || file->bytes[i] == '[') {
            return file->bytes[i] == '<';
        }
    }
    return tolower((unsigned char)path[strlen(path) - 1]) == 'x';
}

void source_open(Loader *loader, const FolderFile *file, Source *out) {
    *out = (Source){.path = file->path, .root.source = out};
    if (!loader_count(loader, &loader->file_bytes, file->size, MAP_FILE_BYTES_MAX,
                      "bytes in its files")) {
        return;
    }
    if (file->size == 0) {
        element_fail(loader, out->root, STATUS_INVALID, "the file is empty; save it from Tiled");
        return;
    }
    Blob *bytes;
    loader->status = folder_read(loader->folder, file->path, &bytes, loader->error);
    if (loader_ok(loader) && is_xml(bytes, file->path)) {
        loader->status =
            xml_parse(bytes->bytes, bytes->size, file->path, &out->document, loader->error);
        if (loader_ok(loader)) {
            out->root.xml = xml_root(out->document);
            out->kind = kind_of_root(out->root.xml->name);
        }
    } else if (loader_ok(loader)) {
        loader->status = parse_json(bytes, out, loader->error);
    }
    blob_release(bytes);
}

void source_close(Source *source) {
    xml_destroy(source->document);
    json_decref(source->root.json);
}
