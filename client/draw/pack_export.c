#include "client/draw/pack_export.h"

#include <SDL_image.h>
#include <errno.h>
#include <jansson.h>
#include <stdio.h>

#include "client/draw/chores.h"

typedef struct {
    const PackingGroup *group;
    float density;
    const char *base;
} Export;

bool pack_export_path(const Pack *pack, const char *base, uint32_t page, const char *extension,
                      DiskPath *out) {
    const int size = pack->page_count == 1
                         ? snprintf(out->text, sizeof out->text, "%s.%s", base, extension)
                         : snprintf(out->text, sizeof out->text, "%s-%u.%s", base, page, extension);
    return size >= 0 && size < DISK_PATH_BYTES;
}

static json_t *file_name(const Export *export, uint32_t page, const char *extension) {
    DiskPath path;
    if (!pack_export_path(&export->group->pack, export->base, page, extension, &path)) {
        return NULL;
    }
    const char *slash = strrchr(path.text, '/');
    return json_string(slash ? slash + 1 : path.text);
}

static const char *source_path(const Export *export, uint32_t frame) {
    const CatalogTexture *texture = export->group->textures[frame];
    return texture->files[image_choose_variant(texture, export->density)]->path;
}

static json_t *rectangle(SDL_Rect rect) {
    return json_pack("{sisisisi}", "x", rect.x, "y", rect.y, "w", rect.w, "h", rect.h);
}

// The format gives a turned frame's size as it is shown, not as it lies on the page. It has no
// empty frame, so that is one pixel of the page's free corner.
static json_t *describe_frame(const PackFrame *frame, const PackCut *cut) {
    const SDL_Rect visible = cut ? frame->visible : (SDL_Rect){0, 0, 1, 1};
    const SDL_Rect place = cut ? pack_locate(cut, visible) : (SDL_Rect){1, 1, 1, 1};
    return json_pack("{so sb sb so s{sisi}}", "frame",
                     rectangle((SDL_Rect){place.x, place.y, visible.w, visible.h}), "rotated",
                     cut && cut->turns, "trimmed",
                     visible.w < frame->size.x || visible.h < frame->size.y, "spriteSourceSize",
                     rectangle(visible), "sourceSize", "w", frame->size.x, "h", frame->size.y);
}

static json_t *describe_frames(const Export *export, uint32_t page) {
    const Pack *pack = &export->group->pack;
    json_t *frames = json_object();
    for (uint32_t i = 0; i < pack->frame_count; i++) {
        const PackFrame *frame = &pack->frames[i];
        const PackCut *cut = frame->cut_count ? &pack->cuts[frame->first_cut] : NULL;
        char key[TEXTURE_NAME_BYTES + sizeof ".jpeg"];
        snprintf(key, sizeof key, "%s%s", export->group->textures[i]->name,
                 strrchr(source_path(export, i), '.'));
        if ((cut ? cut->page : 0) == page &&
            json_object_set_new(frames, key, describe_frame(frame, cut)) != 0) {
            json_decref(frames);
            return NULL;
        }
    }
    return frames;
}

static json_t *describe_page(const Export *export, uint32_t page) {
    const Pack *pack = &export->group->pack;
    json_t *meta = json_pack("{ss ss so ss s{sisi} so}", "app", "Juggler", "version", "1.0",
                             "image", file_name(export, page, "png"), "format", "RGBA8888", "size",
                             "w", pack->pages[page].width, "h", pack->pages[page].height, "scale",
                             json_sprintf("%g", (double)export->density));
    if (pack->page_count > 1) {
        json_t *others = json_array();
        for (uint32_t other = 0; other < pack->page_count; other++) {
            if (other != page) {
                json_array_append_new(others, file_name(export, other, "json"));
            }
        }
        json_object_set_new(meta, "related_multi_packs", others);
    }
    return json_pack("{soso}", "frames", describe_frames(export, page), "meta", meta);
}

static bool save_png(const Image *image, SDL_RWops *file) {
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        image->pixels, image->width, image->height, 32, image->width * 4, SDL_PIXELFORMAT_RGBA32);
    const bool saved = surface && IMG_SavePNG_RW(surface, file, 0) == 0;
    SDL_FreeSurface(surface);
    return saved;
}

static int write_text(const char *text, size_t size, void *file) {
    return SDL_RWwrite((SDL_RWops *)file, text, 1, size) == size ? 0 : -1;
}

static bool save_json(const Export *export, uint32_t page, SDL_RWops *file) {
    json_t *root = describe_page(export, page);
    const bool saved = root && json_dump_callback(root, write_text, file, JSON_INDENT(2)) == 0 &&
                       write_text("\n", 1, file) == 0;
    json_decref(root);
    return saved;
}

// Each page has two chores: its image and its description.
static Status write_file(void *context, uint32_t index, Error *error) {
    const Export *export = context;
    const Pack *pack = &export->group->pack;
    const uint32_t page = index / 2;
    const bool is_image = index % 2 == 0;
    DiskPath path;
    if (!pack_export_path(pack, export->base, page, is_image ? "png" : "json", &path)) {
        return error_set(error, STATUS_INVALID, "the output's path is too long; choose another");
    }
    errno = 0;
    SDL_RWops *file = SDL_RWFromFile(path.text, "wb");
    bool saved =
        file && (is_image ? save_png(&pack->pages[page], file) : save_json(export, page, file));
    saved = file && SDL_RWclose(file) == 0 && saved;
    return saved
               ? STATUS_OK
               : error_set(error, STATUS_SYSTEM, "%s: cannot write it (%s); choose another output",
                           path.text, errno ? strerror(errno) : "its name must be UTF-8");
}

Status pack_export(const PackingGroup *group, float density, const char *base, Error *error) {
    Export export = {group, density, base};
    for (uint32_t i = 0; i < group->pack.frame_count; i++) {
        const PackFrame *frame = &group->pack.frames[i];
        if (frame->cut_count > 1) {
            return error_set(error, STATUS_FULL,
                             "%s: it shows %d x %d pixels, and a page has room for %d a side; make "
                             "it smaller, or keep it as a loose file",
                             source_path(&export, i), frame->visible.w, frame->visible.h,
                             PACK_CUT_SIDE_MAX);
        }
    }
    json_object_seed(0); // Before there are threads, as jansson asks.
    return chores_run(write_file, &export, 2 * group->pack.page_count, error);
}
