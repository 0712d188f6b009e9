// A map, or a tileset or template, which the reader lays out as a small map.
#include "client/draw/map_shot.h"
#include "client/tools/exhibit.h"
#include "client/tools/map_marks.h"
#include "client/tools/neighbours.h"
#include "shared/tiled/scenery.h"

enum { PIXEL_ART_TILE_MAX = 48 }; // Tiles up to this size are enlarged without smoothing.

typedef struct {
    Map *map;
    Placement placement;
} Chart;

static json_t *facts_of(const Map *map, MapFileKind kind) {
    if (kind == MAP_FILE_TILESET) {
        return json_pack("{ss si si si}", "kind", "tileset", "tiles", (int)map->tile_count,
                         "tile_width", (int)(map->tileset_count ? map->tilesets->tile_width : 0),
                         "tile_height", (int)(map->tileset_count ? map->tilesets->tile_height : 0));
    }
    if (kind == MAP_FILE_TEMPLATE) {
        return json_pack("{ss}", "kind", "template");
    }
    const MapCounts counts = map_count(map);
    const uint32_t *kinds = counts.layers_by_kind;
    json_t *facts =
        json_pack("{ss si si si si si ss sb si si si s{si si si si}}", "kind", "map", "width",
                  (int)map->width, "height", (int)map->height, "layers", (int)counts.layers,
                  "nonempty_tiles", (int)counts.nonempty_tiles, "objects", (int)counts.objects,
                  "orientation", map_orientation_name(map->orientation), "infinite", map->infinite,
                  "tile_width", (int)map->tile_width, "tile_height", (int)map->tile_height,
                  "flipped_tiles", (int)counts.flipped_tiles, "layers_by_kind", "tile",
                  (int)kinds[MAP_LAYER_TILES], "object", (int)kinds[MAP_LAYER_OBJECTS], "image",
                  (int)kinds[MAP_LAYER_IMAGE], "group", (int)kinds[MAP_LAYER_GROUP]);
    if (counts.nonempty_tiles > 0) {
        const MapBounds *bounds = &map->bounds;
        json_object_set_new(
            facts, "tile_bounds",
            json_pack("[iiii]", bounds->min_x, bounds->min_y, bounds->max_x, bounds->max_y));
    }
    return facts;
}

// A project that merely lies near the map may be nothing to do with it, and must not keep it shut.
static Status load_without_project(Exhibit *exhibit, Map **out, Error *error) {
    error_format_prefix(error, "the classes of a Tiled project are left out: ");
    exhibit_warn(exhibit, error->message);
    Folder *fresh = NULL;
    const Status status = folder_open_loose(folder_path(exhibit->folder), &fresh, error);
    const FolderFile *file = status == STATUS_OK ? folder_find(fresh, exhibit->path) : NULL;
    if (!file) {
        folder_close(fresh);
        return error_set(error, STATUS_NOT_FOUND, "%s: cannot open it again", exhibit->path);
    }
    folder_close(exhibit->folder);
    exhibit->folder = fresh;
    exhibit->path = file->path;
    return map_load(fresh, file->path, exhibit_warn, exhibit, out, error);
}

static Status read_map(Exhibit *exhibit, Error *error) {
    const MapFileKind kind = map_file_kind(exhibit->folder, exhibit->path);
    if (kind == MAP_FILE_NONE) {
        return STATUS_OK;
    }
    const FolderFile *project = neighbours_find_project(exhibit->folder);
    Map *map = NULL;
    Status status = map_load(exhibit->folder, exhibit->path, exhibit_warn, exhibit, &map, error);
    if (status != STATUS_OK && project && strstr(error->message, project->path)) {
        status = load_without_project(exhibit, &map, error);
    }
    Chart *chart = status == STATUS_OK ? malloc(sizeof *chart) : NULL;
    if (!chart) {
        map_destroy(map);
        return status == STATUS_OK ? exhibit_no_memory(exhibit, error) : status;
    }
    *chart = (Chart){map, placement_of(map)};
    const MapRect area = placement_picture_bounds(&chart->placement);
    const Vec2 top_left = transform_point(chart->placement.to_scene, area.low);
    const Vec2 bottom_right = transform_point(chart->placement.to_scene, area.high);
    exhibit->self = chart;
    exhibit->bounds = (Box){top_left.x, bottom_right.y, bottom_right.x, top_left.y};
    exhibit->ground = map->background;
    exhibit->facts = facts_of(map, kind);
    return STATUS_OK;
}

static void destroy(void *self) {
    map_destroy(((Chart *)self)->map);
    free(self);
}

static Status add_nodes(Exhibit *exhibit, const Map *map, Error *error) {
    const uint32_t count = map->layer_count + 1, first = exhibit->nodes.count;
    Appearance *looks = calloc(count, sizeof *looks);
    if (!looks || !array_reserve(&exhibit->nodes, (size_t)first + count)) {
        free(looks);
        return exhibit_no_memory(exhibit, error);
    }
    const Status status = scenery_make(map, EXHIBIT_SCENE + 1, first + 1, looks, error);
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        exhibit->nodes.items[exhibit->nodes.count++] =
            (PictureNode){.appearance = looks[i], .parent = looks[i].words[WORD_PARENT] - 1};
    }
    free(looks);
    return status;
}

static Status mount(Exhibit *exhibit, Stage *stage, Error *error) {
    const Map *map = ((const Chart *)exhibit->self)->map;
    Art *art = NULL;
    Status status =
        art_load_map(exhibit->folder, map, map->tile_width <= PIXEL_ART_TILE_MAX, &art, error);
    status = status == STATUS_OK ? stage_set_art(stage, art, error) : status;
    return status == STATUS_OK ? add_nodes(exhibit, map, error) : status;
}

static void annotate(const Exhibit *exhibit, const StageParts *parts) {
    if (exhibit->shows_shapes) {
        map_marks_draw(parts, &((const Chart *)exhibit->self)->placement, false);
    }
}

static void annotate_shot(void *exhibit, const StageParts *parts) {
    map_marks_draw(parts, &((const Chart *)((Exhibit *)exhibit)->self)->placement, true);
}

static Status save_png(Exhibit *exhibit, const char *path, Error *error) {
    const MapShotOptions options = {.folder = exhibit->folder,
                                    .map = ((const Chart *)exhibit->self)->map,
                                    .seconds = exhibit->seconds,
                                    .overlay = exhibit->shows_shapes ? annotate_shot : NULL,
                                    .warn = exhibit_warn,
                                    .context = exhibit};
    return map_shot_save(&options, path, error);
}

const ExhibitKind EXHIBIT_MAP = {.help = "Drag or arrows: pan  ·  C: shapes and objects",
                                 .read = read_map,
                                 .destroy = destroy,
                                 .mount = mount,
                                 .annotate = annotate,
                                 .save_png = save_png};
