// A plain image, at its own size.
#include "client/tools/exhibit.h"
#include "client/tools/marks.h"
#include "shared/content/image_info.h"

static Status read_image(Exhibit *exhibit, Error *error) {
    if (!image_info_is_image(exhibit->path)) {
        return STATUS_OK;
    }
    ImageInfo info;
    const Status status =
        image_info_read(exhibit->folder, exhibit->path, TEXTURE_SIDE_MAX, &info, error);
    if (status != STATUS_OK) {
        return status;
    }
    CatalogTexture *texture = malloc(sizeof *texture);
    if (!texture) {
        return exhibit_no_memory(exhibit, error);
    }
    *texture = (CatalogTexture){.width = info.width,
                                .height = info.height,
                                .files = {folder_find(exhibit->folder, exhibit->path)},
                                .is_nearest = !image_info_is_vector(exhibit->path),
                                .undrawn = info.undrawn};
    exhibit->self = texture;
    exhibit->bounds = (Box){0, 0, info.width, info.height};
    exhibit->facts = json_pack("{ss si si}", "kind", "image", "width", (int)lroundf(info.width),
                               "height", (int)lroundf(info.height));
    return STATUS_OK;
}

static Status mount(Exhibit *exhibit, Stage *stage, Error *error) {
    PictureNode *node =
        exhibit_add_node(exhibit, (Vec2){exhibit->bounds.right / 2, exhibit->bounds.top / 2});
    if (!node) {
        return exhibit_no_memory(exhibit, error);
    }
    node->appearance.words[WORD_TEXTURE] = 1;
    node->natural_size = true;
    return exhibit_mount_textures(exhibit, stage, exhibit->self, 1, error);
}

static void annotate(const Exhibit *exhibit, const StageParts *parts) {
    if (exhibit->shows_shapes) {
        marks_box(parts, parts->canvas->views[SPACE_SCENE], exhibit->bounds, MARKS_BLUE);
    }
}

const ExhibitKind EXHIBIT_IMAGE = {.help = "Drag or arrows: pan  ·  C: edges",
                                   .read = read_image,
                                   .destroy = free,
                                   .mount = mount,
                                   .annotate = annotate};
