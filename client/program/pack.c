#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "client/draw/pack_export.h"
#include "client/program/verbs.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"
#include "shared/base/utf8.h"
#include "shared/content/name.h"

typedef struct {
    const char *input;
    const char *output;
    uint32_t density;
    bool no_rotation;
    bool json;
    Log log;
} Request;

static void drop_extension(char *name, const char *extension) {
    if (name_has_suffix(name, extension)) {
        name[strlen(name) - strlen(extension)] = '\0';
    }
}

// The output is a folder, or else the name of a page's file.
static Status prepare_output(const Request *request, const Folder *input, DiskPath *base,
                             Error *error) {
    DiskPath folder, name, real;
    utf8_copy(folder.text, sizeof folder.text, request->output);
    utf8_copy(name.text, sizeof name.text, folder_name(input));
    drop_extension(name.text, ".atlas");
    if (name_has_suffix(request->output, ".json") || name_has_suffix(request->output, ".png")) {
        const char *slash = strrchr(request->output, '/');
        utf8_copy(name.text, sizeof name.text, slash ? slash + 1 : request->output);
        *strrchr(name.text, '.') = '\0';
        snprintf(folder.text, sizeof folder.text, "%.*s",
                 slash ? SDL_max((int)(slash - request->output), 1) : 1,
                 slash ? request->output : ".");
    }
    int code = disk_make_folders(folder.text);
    code = code ? code : disk_real_path(folder.text, &real);
    code = code ? code : disk_join(folder.text, name.text, base);
    if (code != 0) {
        return error_set(error, STATUS_SYSTEM, "%s: cannot make this folder (%s); choose another",
                         folder.text, uv_strerror(code));
    }
    const size_t length = strlen(folder_path(input));
    if (strncmp(real.text, folder_path(input), length) == 0 &&
        (real.text[length] == '/' || real.text[length] == '\0')) {
        return error_set(error, STATUS_INVALID,
                         "%s is inside %s, so pages could replace its images or be packed with "
                         "them; choose a folder outside it",
                         request->output, request->input);
    }
    return STATUS_OK;
}

// One scale is stated for a whole page, so a frame of another will be shown at the wrong size.
static void warn_of_frames(const Request *request, const PackingGroup *group) {
    for (uint32_t i = 0; i < group->count; i++) {
        const CatalogTexture *texture = group->textures[i];
        const float wanted = texture->width * (float)request->density;
        if (fabsf((float)group->pack.frames[i].size.x - wanted) > (float)request->density) {
            log_write(&request->log, LOG_WARNING,
                      "\"%s\" has no file at %ux, so its frame is at another scale than its page; "
                      "add one, or change --density",
                      texture->name, request->density);
        }
        if (texture->undrawn) {
            log_write(&request->log, LOG_WARNING,
                      "\"%s\" has an SVG <%s>, which is not drawn; convert it to paths",
                      texture->name, texture->undrawn);
        }
    }
}

typedef struct {
    json_int_t source_bytes, packed_bytes, visible_bytes;
    int trimmed, rotated;
} Totals;

static json_int_t bytes_of(int width, int height) {
    return (json_int_t)width * height * (json_int_t)sizeof(SDL_Color);
}

static Totals add_up(const Pack *pack) {
    Totals totals = {0};
    for (const PackFrame *frame = pack->frames; frame < pack->frames + pack->frame_count; frame++) {
        totals.source_bytes += bytes_of(frame->size.x, frame->size.y);
        totals.visible_bytes += bytes_of(frame->visible.w, frame->visible.h);
        totals.trimmed += frame->visible.w < frame->size.x || frame->visible.h < frame->size.y;
        totals.rotated += frame->cut_count && pack->cuts[frame->first_cut].turns;
    }
    for (uint32_t i = 0; i < pack->page_count; i++) {
        totals.packed_bytes += bytes_of(pack->pages[i].width, pack->pages[i].height);
    }
    return totals;
}

static void print_json(const Pack *pack, const char *base, Totals totals) {
    json_t *files = json_array();
    DiskPath path;
    for (uint32_t i = 0; i < pack->page_count && pack_export_path(pack, base, i, "json", &path);
         i++) {
        json_array_append_new(files, json_string(path.text));
    }
    json_t *root =
        json_pack("{si si si si sI sI sI sf so}", "frames", (int)pack->frame_count, "pages",
                  (int)pack->page_count, "trimmed", totals.trimmed, "rotated", totals.rotated,
                  "source_bytes", totals.source_bytes, "packed_bytes", totals.packed_bytes,
                  "saved_bytes", totals.source_bytes - totals.packed_bytes, "fill",
                  (double)totals.visible_bytes / (double)totals.packed_bytes, "files", files);
    json_dumpf(root, stdout, JSON_REAL_PRECISION(4));
    json_decref(root);
    putchar('\n');
}

static void print_text(const Pack *pack, const char *base, Totals totals) {
    DiskPath path;
    for (uint32_t i = 0; i < pack->page_count && pack_export_path(pack, base, i, "png", &path);
         i++) {
        printf("%s  %d x %d\n", path.text, pack->pages[i].width, pack->pages[i].height);
    }
    printf("%u frame%s on %u page%s: %d trimmed, %d rotated\n", pack->frame_count,
           pack->frame_count == 1 ? "" : "s", pack->page_count, pack->page_count == 1 ? "" : "s",
           totals.trimmed, totals.rotated);
    const double source = (double)totals.source_bytes, packed = (double)totals.packed_bytes;
    const bool is_large = source >= 1 << 20;
    const double unit = is_large ? 1 << 20 : 1 << 10;
    const char *name = is_large ? "MiB" : "KiB";
    printf("Memory: %.1f %s as loose images, %.1f %s packed; %.1f %s (%.0f%%) %s\n", source / unit,
           name, packed / unit, name, fabs(source - packed) / unit, name,
           100 * fabs(source - packed) / source,
           packed <= source ? "saved" : "more, for borders and gaps");
}

static Status pack_catalog(const Request *request, const Folder *folder, const Catalog *catalog,
                           Error *error) {
    if (catalog_count(catalog) == 0) {
        return error_set(error, STATUS_NOT_FOUND,
                         "%s has no PNG, JPEG or SVG file; name a folder of images",
                         request->input);
    }
    const PackingOptions options = {.folder = folder,
                                    .density = (float)request->density,
                                    .may_turn = !request->no_rotation,
                                    .is_one_pack = true};
    Packing packing;
    DiskPath base;
    Status status =
        packing_run(&options, catalog_texture(catalog, 1), catalog_count(catalog), &packing, error);
    status = status == STATUS_OK ? prepare_output(request, folder, &base, error) : status;
    if (status == STATUS_OK) {
        status = pack_export(packing.groups, options.density, base.text, error);
    }
    if (status == STATUS_OK) {
        const Pack *pack = &packing.groups->pack;
        warn_of_frames(request, packing.groups);
        (request->json ? print_json : print_text)(pack, base.text, add_up(pack));
    }
    packing_free(&packing);
    return status;
}

static Status pack_folder(const Request *request, Error *error) {
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    Status status = folder_open(request->input, &folder, error);
    status = status == STATUS_OK ? catalog_create(folder, &catalog, error) : status;
    status = status == STATUS_OK ? pack_catalog(request, folder, catalog, error) : status;
    catalog_destroy(catalog);
    folder_close(folder);
    return status;
}

int verbs_pack(int argc, char **argv) {
    Request request = {.density = 1, .log = log_to_stderr("juggler")};
    const Option options[] = {
        {"output", "OUT", "The folder to write to, or a name such as out/hero.json",
         .text = &request.output, .letter = 'o'},
        {"density", "N", "Take @2x or @3x files, and draw SVG files to match (default 1)",
         .integer = &request.density, .lowest = 1, .highest = TEXTURE_DENSITY_MAX},
        {"no-rotation", NULL, "Keep every frame upright", .on = &request.no_rotation},
        {"json", NULL, "Print the result as one JSON object", .on = &request.json},
    };
    const Command command = {
        .name = "juggler pack",
        .operands = "DIR -o OUT",
        .summary = "Packs a folder of images into PNG pages, with JSON in TexturePacker's format.",
        .examples = "juggler pack hero.atlas -o sheets\n"
                    "juggler pack hero.atlas -o sheets/hero@2x.json --density 2 --json\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    if (!request.output || !*request.output) {
        return arguments_refuse(&command, "say where the pages go, with -o OUT");
    }
    request.input = arguments.operands[0];
    Error error;
    if (pack_folder(&request, &error) != STATUS_OK) {
        log_write(&request.log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
