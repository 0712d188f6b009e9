#include <stdio.h>

#include "shared/base/hash.h"
#include "shared/base/utf8.h"
#include "shared/solids/state.h"

enum { WARNINGS_MAX = 32, KEY_NAME_BYTES_MAX = 200 };

// A subject with no kind has been warned of already.
void builder_warn(Builder *builder, Subject subject, const char *problem) {
    if (!builder->warn || !subject.kind || builder->warnings++ > WARNINGS_MAX) {
        return;
    }
    char name[64];
    char message[2048];
    utf8_copy(name, sizeof name, subject.name);
    if (builder->warnings > WARNINGS_MAX) {
        (void)snprintf(message, sizeof message, "%s: its solids have further faults like those",
                       builder->map->path);
    } else {
        (void)snprintf(message, sizeof message, "%s: %s %u%s%s%s: %s", builder->map->path,
                       subject.kind, subject.number, *name ? " ('" : "", name, *name ? "')" : "",
                       problem);
    }
    builder->warn(builder->context, message);
}

Status builder_no_memory(const Builder *builder) {
    return error_set(builder->error, STATUS_NO_MEMORY, "%s: no memory for its solids",
                     builder->map->path);
}

// A key is a name and a count of its namesakes, so that saves outlive most edits of a map.
static void make_key(const Solids *solids, Part *part) {
    char name[KEY_NAME_BYTES_MAX];
    utf8_copy(name, sizeof name, part->shown.name);
    const size_t size = strlen(name);
    uint32_t count = 1;
    for (uint32_t i = 0; i < solids->parts.count; i++) {
        const char *other = solids->parts.items[i]->key;
        count += strncmp(other, name, size) == 0 && strrchr(other, '#') == other + size;
    }
    (void)snprintf(part->key, sizeof part->key, "%s#%u", name, count);
}

static uint32_t hash_part(const Builder *builder, const MapLayer *layer, Material material,
                          const MapObject *named) {
    return material_hash(material, hash_add(hash_add(0, (uint64_t)(layer - builder->map->layers)),
                                            named ? (uint64_t)(named - layer->objects) + 1 : 0));
}

static Status add_part(Builder *builder, const MapLayer *layer, Material material,
                       const MapObject *named, Part **out) {
    Solids *solids = builder->solids;
    if (solids->parts.count == SOLIDS_PARTS_MAX) {
        return error_set(builder->error, STATUS_FULL,
                         "%s: its layers and materials make over %d bodies; give the layers that "
                         "are only scenery the property 'solid', false",
                         builder->map->path, SOLIDS_PARTS_MAX);
    }
    Part *part = array_reserve(&solids->parts, (size_t)solids->parts.count + 1) &&
                         id_map_put(&builder->part_indexes,
                                    hash_part(builder, layer, material, named), solids->parts.count)
                     ? malloc(sizeof *part)
                     : NULL;
    if (!part) {
        return builder_no_memory(builder);
    }
    *part = (Part){.shown = {.name = named ? named->name : layer->name,
                             .layer = (uint32_t)(layer - builder->map->layers),
                             .object = named ? named->id : 0,
                             .category = material.category,
                             .friction = material.friction,
                             .restitution = material.restitution,
                             .one_way = material.one_way,
                             .terrain = {.source = part,
                                         .name = solids->name,
                                         .key = part->key,
                                         .bounds = BOUNDS_EMPTY,
                                         .is_sensor = material.sensor}},
                   .solids = solids,
                   .material = material,
                   .layer = layer,
                   .named = named,
                   .reach = BOUNDS_EMPTY};
    make_key(solids, part);
    *out = solids->parts.items[solids->parts.count++] = part;
    return STATUS_OK;
}

static Part *find_part(const Builder *builder, const MapLayer *layer, Material material,
                       const MapObject *named) {
    const Solids *solids = builder->solids;
    uint32_t latest = 0;
    if (!id_map_get(&builder->part_indexes, hash_part(builder, layer, material, named), &latest)) {
        return NULL;
    }
    for (uint32_t i = latest + 1; i-- > 0 && solids->parts.items[i]->layer == layer;) {
        Part *part = solids->parts.items[i];
        if (part->named == named && material_equals(part->material, material)) {
            return part;
        }
    }
    return NULL;
}

Status builder_find_part(Builder *builder, const MapLayer *layer, Material material,
                         const MapObject *named, Part **out) {
    material = material_settle(material);
    *out = find_part(builder, layer, material, named);
    if (!*out && named && builder->named_parts++ >= SOLIDS_NAMED_PARTS_MAX) {
        if (builder->named_parts == SOLIDS_NAMED_PARTS_MAX + 1) {
            builder_warn(builder, (Subject){"object", named->id, named->name},
                         "from here on, named objects share their layer's body, as only 256 get "
                         "their own; name fewer of them");
        }
        named = NULL;
        *out = find_part(builder, layer, material, NULL);
    }
    return *out ? STATUS_OK : add_part(builder, layer, material, named, out);
}

static Status build(Builder *builder) {
    const Map *map = builder->map;
    Material *materials = calloc((size_t)map->layer_count + 1, sizeof *materials);
    if (!materials || !array_reserve(&builder->solids->geometry.points, 1)) {
        free(materials);
        return builder_no_memory(builder);
    }
    Status status = tiles_make_stamps(builder);
    for (uint32_t i = 0; i < map->layer_count && status == STATUS_OK; i++) {
        const MapLayer *layer = &map->layers[i];
        const Material own =
            material_read(builder, (Subject){"layer", layer->id, layer->name}, layer->properties);
        materials[i] = layer->parent < 0 ? own : material_merge(materials[layer->parent], own);
        if (layer->kind == MAP_LAYER_TILES) {
            status = tiles_make_parts(builder, layer, materials[i]);
        } else if (layer->kind == MAP_LAYER_OBJECTS) {
            status = objects_make_parts(builder, layer, materials[i]);
        }
    }
    free(materials);
    return status;
}

Status solids_create(const Map *map, const char *name, MapWarn warn, void *context, Solids **out,
                     Error *error) {
    REQUIRE(map && name && out && error);
    *out = NULL;
    Builder builder = {.solids = calloc(1, sizeof(Solids)),
                       .map = map,
                       .warn = warn,
                       .context = context,
                       .error = error};
    if (!builder.solids) {
        return builder_no_memory(&builder);
    }
    builder.solids->placement = placement_of(map);
    (void)snprintf(builder.solids->name, sizeof builder.solids->name, "%s", name);
    const Status status = build(&builder);
    array_free(&builder.corners);
    free(builder.reaches);
    id_map_free(&builder.part_indexes);
    id_map_free(&builder.material_indexes);
    if (status != STATUS_OK) {
        solids_destroy(builder.solids);
        return status;
    }
    *out = builder.solids;
    return STATUS_OK;
}

void solids_destroy(Solids *solids) {
    if (!solids) {
        return;
    }
    for (uint32_t i = 0; i < solids->parts.count; i++) {
        array_free(&solids->parts.items[i]->items);
        array_free(&solids->parts.items[i]->tree);
        free(solids->parts.items[i]);
    }
    array_free(&solids->parts);
    array_free(&solids->geometry.pieces);
    array_free(&solids->geometry.points);
    array_free(&solids->facts);
    array_free(&solids->materials);
    array_free(&solids->stamps);
    free(solids->first_stamps);
    free(solids);
}

Status solids_count_bytes(const Solids *solids, size_t *byte_count, Error *error) {
    // A corner is a point and a normal if it is kept, and takes longer to check than to store.
    enum { CORNER_BYTES = 32, PIECE_BYTES = sizeof(Piece) + sizeof(PieceFacts) + sizeof(TreeItem) };
    *byte_count += solids->corner_count * CORNER_BYTES + (size_t)solids->facts.count * PIECE_BYTES +
                   solids->laid_piece_count + solids->stamps.count * sizeof(Stamp) +
                   solids->parts.count * sizeof(Part);
    if (*byte_count <= SOLIDS_GAME_BYTES_MAX) {
        return STATUS_OK;
    }
    return error_set(error, STATUS_FULL,
                     "%s: with this, what is solid in the game's maps takes over %d MiB; simplify "
                     "their collision shapes, or move some maps out",
                     solids->placement.map->path, SOLIDS_GAME_BYTES_MAX >> 20);
}

uint32_t solids_part_count(const Solids *solids) {
    return solids->parts.count;
}

const SolidPart *solids_part(const Solids *solids, uint32_t index) {
    REQUIRE(index < solids->parts.count);
    return &solids->parts.items[index]->shown;
}

const Terrain *solids_find(const Solids *solids, const char *key) {
    for (uint32_t i = 0; i < solids->parts.count; i++) {
        if (strcmp(solids->parts.items[i]->key, key) == 0) {
            return &solids->parts.items[i]->shown.terrain;
        }
    }
    return NULL;
}

const SolidPart *solids_part_of(const Solids *solids, const Terrain *terrain) {
    return terrain->name == solids->name ? &((const Part *)terrain->source)->shown : NULL;
}
