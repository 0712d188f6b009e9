#include "client/tools/exhibit.h"

#include <uv.h>

#include "client/draw/packing.h"
#include "client/tools/exhibit_emitter.h"
#include "shared/content/disk.h"
#include "shared/content/emitter_format.h"
#include "shared/content/name.h"
#include "shared/content/plist.h"
#include "shared/content/xml.h"

static const ExhibitKind *const KINDS[] = {&EXHIBIT_IMAGE, &EXHIBIT_MAP, &EXHIBIT_SHEET,
                                           &EXHIBIT_EMITTER};

static const char WHAT_IS_SHOWN[] =
    "give a Tiled map, tileset or template, a sprite sheet (.json, .xml, .plist), an emitter "
    "(.json, .pex, .plist) or an image (.png, .jpg, .svg)";

void exhibit_warn(void *exhibit, const char *message) {
    const Exhibit *warned = exhibit;
    if (!json_object_get(warned->warnings, message)) {
        json_object_set_new_nocheck(warned->warnings, message, json_null());
        log_write(warned->log, LOG_WARNING, "%s", message);
    }
}

static Status check_file(const char *path, Error *error) {
    DiskEntry entry;
    const int code = disk_examine(path, &entry);
    if (code != 0) {
        return error_set(error, STATUS_NOT_FOUND, "%s: cannot open it: %s; check the path", path,
                         uv_strerror(code));
    }
    if (entry.kind != DISK_FILE) {
        return error_set(error, STATUS_INVALID, "%s is %s; %s", path,
                         entry.kind == DISK_FOLDER ? "a folder" : "not an ordinary file",
                         WHAT_IS_SHOWN);
    }
    return entry.size > 0
               ? STATUS_OK
               : error_set(error, STATUS_INVALID, "%s: the file is empty; save it again", path);
}

static Status open_folder(Exhibit *exhibit, const char *path, Error *error) {
    DiskPath above;
    snprintf(above.text, sizeof above.text, "%.*s.", (int)(emitter_last_part(path) - path), path);
    return folder_open_loose(above.text, &exhibit->folder, error);
}

static Status find_file(Exhibit *exhibit, const char *path, Error *error) {
    const char *name = emitter_last_part(path);
    const Status status = open_folder(exhibit, path, error);
    const FolderFile *file = status == STATUS_OK ? folder_find(exhibit->folder, name) : NULL;
    if (!file) {
        return error_set(error, STATUS_NOT_FOUND, "%s: cannot open it by this name; rename it",
                         path);
    }
    exhibit->path = file->path;
    return STATUS_OK;
}

static Status check_json(const Exhibit *exhibit, Error *error) {
    Blob *text = NULL;
    const Status status = folder_read_text(exhibit->folder, exhibit->path, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    json_error_t fault;
    json_t *root = json_loadb((const char *)text->bytes, text->size, JSON_DECODE_ANY, &fault);
    const bool is_sound = root != NULL;
    json_decref(root);
    blob_release(text);
    return is_sound ? STATUS_OK
                    : error_set(error, STATUS_INVALID,
                                "%s:%d: %s; mend the JSON there, or save the file again",
                                exhibit->path, fault.line, fault.text);
}

static Status check_markup(const Exhibit *exhibit, Error *error) {
    Blob *file = NULL;
    XmlDocument *document = NULL;
    json_t *list = NULL;
    Status status = folder_read(exhibit->folder, exhibit->path, &file, error);
    if (status == STATUS_OK) {
        status = name_has_suffix(exhibit->path, ".plist")
                     ? plist_parse(file->bytes, file->size, exhibit->path, &list, error)
                     : xml_parse(file->bytes, file->size, exhibit->path, &document, error);
    }
    json_decref(list);
    xml_destroy(document);
    blob_release(file);
    return status;
}

// A file may be too damaged for any reader to know it as its own. The damage is then the news.
static Status refuse(const Exhibit *exhibit, Error *error) {
    const char *path = exhibit->path;
    Status status = STATUS_OK;
    if (name_has_suffix(path, ".json")) {
        status = check_json(exhibit, error);
    } else if (name_has_suffix(path, ".xml") || name_has_suffix(path, ".plist")) {
        status = check_markup(exhibit, error);
    }
    return status != STATUS_OK
               ? status
               : error_set(error, STATUS_INVALID, "%s is not a file that can be shown; %s", path,
                           WHAT_IS_SHOWN);
}

static Status read_any_kind(Exhibit *exhibit, Error *error) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        exhibit->kind = KINDS[i];
        const Status status = exhibit->kind->read(exhibit, error);
        if (status != STATUS_OK) {
            return status;
        }
        if (exhibit->self) {
            return exhibit->facts ? STATUS_OK : exhibit_no_memory(exhibit, error);
        }
    }
    return refuse(exhibit, error);
}

static Status read_file(Exhibit *exhibit, const char *path, Error *error) {
    Status status = check_file(path, error);
    status = status == STATUS_OK ? find_file(exhibit, path, error) : status;
    return status == STATUS_OK ? read_any_kind(exhibit, error) : status;
}

static Status start_blank(Exhibit *exhibit, const char *path, Error *error) {
    if (open_folder(exhibit, path, error) != STATUS_OK) {
        return error_set(error, STATUS_NOT_FOUND,
                         "%s: there is no such folder; make it first, or check the path", path);
    }
    exhibit->path = emitter_last_part(path);
    return exhibit_emitter_begin(exhibit, error);
}

static Status open_with(Status (*fill)(Exhibit *, const char *, Error *), const char *path,
                        const Log *log, Exhibit **out, Error *error) {
    *out = NULL;
    Exhibit *exhibit = malloc(sizeof *exhibit);
    if (!exhibit) {
        return error_set(error, STATUS_NO_MEMORY, "%s: no memory to show it", path);
    }
    *exhibit = (Exhibit){.log = log, .warnings = json_object()};
    const Status status = fill(exhibit, path, error);
    if (status != STATUS_OK) {
        exhibit_close(exhibit);
        return status;
    }
    *out = exhibit;
    return STATUS_OK;
}

Status exhibit_open(const char *path, const Log *log, Exhibit **out, Error *error) {
    return open_with(read_file, path, log, out, error);
}

Status exhibit_open_blank(const char *path, const Log *log, Exhibit **out, Error *error) {
    return open_with(start_blank, path, log, out, error);
}

void exhibit_close(Exhibit *exhibit) {
    if (!exhibit) {
        return;
    }
    if (exhibit->self) {
        exhibit->kind->destroy(exhibit->self);
    }
    for (uint32_t i = 0; i < exhibit->nodes.count; i++) {
        appearance_release(&exhibit->nodes.items[i].appearance);
    }
    array_free(&exhibit->nodes);
    json_decref(exhibit->facts);
    json_decref(exhibit->warnings);
    folder_close(exhibit->folder);
    free(exhibit);
}

void exhibit_print_json(const Exhibit *exhibit, FILE *file) {
    json_object_set_new(exhibit->facts, "warnings",
                        json_integer((json_int_t)json_object_size(exhibit->warnings)));
    // Seven digits give back what was written, where a float has stood in between.
    json_dumpf(exhibit->facts, file, JSON_REAL_PRECISION(7));
    fputc('\n', file);
}

PictureNode *exhibit_add_node(Exhibit *exhibit, Vec2 position) {
    PictureNode node = {.appearance = appearance_default(), .parent = EXHIBIT_SCENE};
    node.appearance.numbers[NUMBER_X] = position.x;
    node.appearance.numbers[NUMBER_Y] = position.y;
    node.appearance.words[WORD_ID] = exhibit->nodes.count + 1;
    node.appearance.words[WORD_PARENT] = EXHIBIT_SCENE + 1;
    return array_push(&exhibit->nodes, node) ? &exhibit->nodes.items[exhibit->nodes.count - 1]
                                             : NULL;
}

Status exhibit_mount_textures(const Exhibit *exhibit, Stage *stage, CatalogTexture *textures,
                              uint32_t count, Error *error) {
    const char **names = calloc(count + 1, sizeof *names);
    if (!names) {
        return exhibit_no_memory(exhibit, error);
    }
    for (uint32_t i = 0; i < count; i++) {
        // Art wants names that are sorted and distinct, which a sheet's own need not be.
        snprintf(textures[i].name, sizeof textures[i].name, "%06u of %s", i + 1, exhibit->path);
        names[i] = textures[i].name;
    }
    const PackingOptions options = {.folder = exhibit->folder,
                                    .density = fmaxf(1, stage_density(stage))};
    Art *art = NULL;
    Status status = art_load_textures(&options, textures, count, &art, error);
    status = status == STATUS_OK ? stage_set_art(stage, art, error) : status;
    status = status == STATUS_OK ? stage_set_texture_names(stage, names, count, error) : status;
    free(names);
    return status;
}
