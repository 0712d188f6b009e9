#include <math.h>

#include "shared/content/image_info.h"
#include "shared/tiled/readers.h"

// Each file is measured once, however many tiles are cut from it.
static void measure(Loader *loader, const FolderFile *file, MapImage *image) {
    json_t *size = json_object_get(loader->image_sizes, file->path);
    if (!size) {
        ImageInfo info;
        loader->status =
            image_info_read(loader->folder, file->path, MAP_TILE_SIDE_MAX, &info, loader->error);
        if (!loader_ok(loader)) {
            return;
        }
        size = json_pack("[ii]", (int)ceilf(info.width), (int)ceilf(info.height));
        if (!loader_got_memory(
                loader, !json_object_set_new_nocheck(loader->image_sizes, file->path, size))) {
            return;
        }
    }
    image->path = loader_keep(loader, file->path);
    image->width = (uint32_t)json_integer_value(json_array_get(size, 0));
    image->height = (uint32_t)json_integer_value(json_array_get(size, 1));
}

MapImage tileset_read_image(Loader *loader, Element owner) {
    const bool is_xml = owner.xml;
    const Element element = is_xml ? element_child(owner, "image") : owner;
    const char *from = owner.source->path;
    MapImage image = {.path = ""};
    image.width = element_whole(loader, element, is_xml ? "width" : "imagewidth", 0, INT32_MAX);
    image.height = element_whole(loader, element, is_xml ? "height" : "imageheight", 0, INT32_MAX);
    image.width = image.width < MAP_TILE_SIDE_MAX ? image.width : MAP_TILE_SIDE_MAX;
    image.height = image.height < MAP_TILE_SIDE_MAX ? image.height : MAP_TILE_SIDE_MAX;
    const uint32_t key = element_color(loader, element, is_xml ? "trans" : "transparentcolor", 0);
    image.has_key = key != 0;
    image.key = image.has_key ? key | 0xFF : 0;
    if (is_xml && element_exists(element_child(element, "data"))) {
        loader_warn(loader, from,
                    "embedded images are not supported, and are not drawn; save them as files");
    }
    const char *written = element_peek(element, is_xml ? "source" : "image");
    if (!written || !*written || !loader_ok(loader)) {
        return image;
    }
    const FolderFile *file = loader_find(loader, from, written);
    if (!file) {
        loader_warn(loader, from, "the image \"%s\" is not in the folder, and is not drawn",
                    written);
    } else if (!image_info_is_image(file->path)) {
        loader_warn(loader, from, "the format of \"%s\" is not supported; save it as PNG", written);
    } else if (loader_ok(loader)) {
        measure(loader, file, &image);
    }
    return image;
}
