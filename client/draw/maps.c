#include "client/draw/maps.h"

#include "client/draw/map_layer.h"

enum { SUBJECTS_REMEMBERED = 4096 };

typedef struct {
    const ArtMap *art;     // NULL if there is nothing to draw.
    const MapLayer *layer; // NULL for the map's own node.
    Blend blend;
} Subject;

typedef struct Changed {
    uint32_t node;
    uint32_t picture; // The last that it was drawn in.
    MapChanges changes;
} Changed;

static const MapChanges UNCHANGED;

bool maps_prepare(Maps *maps) {
    return memo_reserve(&maps->subjects, SUBJECTS_REMEMBERED, sizeof(Subject));
}

void maps_free(Maps *maps) {
    for (uint32_t i = 0; i < maps->changed.count; i++) {
        map_changes_free(&maps->changed.items[i].changes);
    }
    array_free(&maps->changed);
    id_map_free(&maps->by_node);
    memo_free(&maps->subjects);
}

void maps_forget_art(Maps *maps) {
    memo_clear(&maps->subjects);
}

void maps_begin(Maps *maps) {
    for (uint32_t i = maps->changed.count; i-- > 0;) {
        Changed *changed = &maps->changed.items[i];
        if (changed->picture != maps->picture) {
            map_changes_free(&changed->changes);
            id_map_remove(&maps->by_node, changed->node);
            *changed = maps->changed.items[--maps->changed.count];
            if (i < maps->changed.count) {
                REQUIRE(id_map_put(&maps->by_node, changed->node, i)); // It only replaces.
            }
        }
    }
    maps->picture++;
    maps->visits = 0;
}

void maps_list(DrawList *list, const Placed *placed, uint32_t index) {
    const Blob *blob = placed->node->appearance.declared[DECLARED_TILES];
    if (!tiles_is(blob, TILES_PATCH)) {
        // In the scene, a background colour is a sky: it is behind other maps and nodes too.
        const bool is_sky = placed->space == SPACE_SCENE && tiles_is(blob, TILES_MAP);
        const uint64_t key = draw_list_key(placed->space, is_sky ? -INFINITY : placed->z, index);
        draw_list_add(list, (DrawItem){key, ITEM_MAP, index});
    }
}

static Blend blend_of(Canvas *canvas, const ArtMap *art, const MapLayer *layer) {
    if (strcmp(layer->blend_mode, "add") == 0) {
        return BLEND_ADD;
    }
    if (strcmp(layer->blend_mode, "multiply") == 0) {
        return BLEND_MULTIPLY;
    }
    if (strcmp(layer->blend_mode, "normal") != 0) {
        canvas_warn(canvas,
                    "%s: the layer \"%s\" has the blend mode \"%s\", which is drawn as normal",
                    art->path, layer->name, layer->blend_mode);
    }
    return BLEND_ALPHA;
}

static Subject find_subject(Canvas *canvas, const Blob *blob) {
    Tiles tiles;
    if (!tiles_decode(blob, &tiles)) {
        canvas_warn(canvas, "the server sent a map's layer that cannot be read");
        return (Subject){0};
    }
    const ArtMap *art = map_art_find(&canvas->art->maps, tiles.path);
    if (!art || !art->map) {
        canvas_warn(canvas, "the map \"%s\" is not drawn: %s", tiles.path,
                    art ? art->fault : "the game's files do not have it");
        return (Subject){0};
    }
    if (tiles.kind != TILES_LAYER) {
        return (Subject){.art = art};
    }
    if (tiles.layer >= art->map->layer_count) {
        canvas_warn(canvas, "%s: the server's copy has more layers than this one", art->path);
        return (Subject){0};
    }
    const MapLayer *layer = &art->map->layers[tiles.layer];
    return (Subject){art, layer, blend_of(canvas, art, layer)};
}

static Subject subject_of(Maps *maps, Canvas *canvas, const Blob *blob) {
    Subject *subject = memo_find(&maps->subjects, blob->hash);
    if (!subject) {
        subject = memo_add(&maps->subjects, blob->hash);
        *subject = find_subject(canvas, blob);
    }
    return *subject;
}

static const MapChanges *changes_of(Maps *maps, const Layout *layout, uint32_t index) {
    const uint32_t node = layout->placed.items[index].node->appearance.words[WORD_ID];
    uint64_t hash;
    if (node == 0 || !map_changes_exist(layout, index, &hash)) {
        return &UNCHANGED;
    }
    uint32_t slot = maps->changed.count;
    const bool is_known = id_map_get(&maps->by_node, node, &slot);
    if (!is_known) {
        slot = maps->changed.count;
        if (!array_reserve(&maps->changed, (size_t)slot + 1) ||
            !id_map_put(&maps->by_node, node, slot)) {
            return &UNCHANGED;
        }
        maps->changed.items[maps->changed.count++] = (Changed){.node = node};
    }
    Changed *changed = &maps->changed.items[slot];
    changed->picture = maps->picture;
    if (!is_known || changed->changes.hash != hash) {
        map_changes_read(&changed->changes, layout, index, hash);
    }
    return &changed->changes;
}

// The map's node above a layer's, or else the layer's own.
static const Placed *map_above(const Layout *layout, const Placed *layer) {
    for (const Placed *placed = layer; placed->node->parent < placed - layout->placed.items;) {
        placed = &layout->placed.items[placed->node->parent];
        if (tiles_is(placed->node->appearance.declared[DECLARED_TILES], TILES_MAP)) {
            return placed;
        }
    }
    return layer;
}

// Tiled's rule: a layer is in its own place when the middle of the view is at the parallax origin.
Vec2 maps_parallax_shift(const Map *map, const MapLayer *layer, Vec2 middle) {
    return (Vec2){(float)((1 - layer->parallax.x) * ((double)middle.x - map->parallax_origin.x)),
                  (float)((1 - layer->parallax.y) * ((double)middle.y - map->parallax_origin.y))};
}

static Vec2 parallax_shift(const StageParts *parts, const Placed *placed, Subject subject) {
    const MapPoint factor = subject.layer->parallax;
    Transform to_map;
    if (placed->space != SPACE_SCENE || (factor.x == 1 && factor.y == 1) ||
        !transform_invert(transform_multiply(map_above(parts->layout, placed)->world,
                                             subject.art->placement.to_scene),
                          &to_map)) {
        return (Vec2){0, 0};
    }
    const Vec2 middle = transform_point(to_map, parts->canvas->viewport.shot.centre);
    return maps_parallax_shift(subject.art->map, subject.layer, middle);
}

// On the screen, or in a filtered image, a map is one thing among others, and keeps to its bounds.
static void draw_background(Canvas *canvas, const Placed *placed, const ArtMap *art,
                            const Transform *to_pixels) {
    const Paint paint = {map_layer_color(art->map->background, placed->alpha), BLEND_ALPHA};
    Batch *batch = &canvas->batch;
    const MapRect bounds = art->placement.bounds;
    if (paint.color.a == 0) {
        return;
    }
    if (placed->space == SPACE_SCENE && !batch->recording) {
        batch_rectangle(batch, &TRANSFORM_IDENTITY, (Box){0, 0, batch->size.x, batch->size.y},
                        paint);
    } else {
        batch_rectangle(batch, to_pixels,
                        (Box){bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y}, paint);
    }
}

static uint64_t milliseconds_of(const Picture *picture) {
    const double time = picture->tick_rate ? picture->tick * 1000 / picture->tick_rate : 0;
    return time > 0 && time < 1e18 ? (uint64_t)time : 0;
}

void maps_draw(Maps *maps, const StageParts *parts, uint32_t index, const Picture *picture) {
    Canvas *canvas = parts->canvas;
    const Placed *placed = &parts->layout->placed.items[index];
    const Subject subject =
        subject_of(maps, canvas, placed->node->appearance.declared[DECLARED_TILES]);
    if (!subject.art || (subject.layer && subject.layer->kind == MAP_LAYER_GROUP)) {
        return;
    }
    Transform to_pixels =
        transform_multiply(layout_to_pixels(canvas, placed), subject.art->placement.to_scene);
    if (!subject.layer) {
        draw_background(canvas, placed, subject.art, &to_pixels);
        return;
    }
    if (!maps->is_still) {
        to_pixels.origin = transform_point(to_pixels, parallax_shift(parts, placed, subject));
    }
    const Paint own = layout_tint(placed);
    const SDL_Color tint = map_layer_color(subject.layer->tint, placed->alpha);
    const Paint paint = {{(Uint8)(tint.r * own.color.r / 255), (Uint8)(tint.g * own.color.g / 255),
                          (Uint8)(tint.b * own.color.b / 255), tint.a},
                         own.blend == BLEND_ALPHA ? subject.blend : own.blend};
    maps->visits += map_layer_draw(&(MapBrush){.canvas = canvas,
                                               .typesetter = parts->typesetter,
                                               .art = subject.art,
                                               .layer = subject.layer,
                                               .changes = changes_of(maps, parts->layout, index),
                                               .to_pixels = to_pixels,
                                               .paint = paint,
                                               .time_ms = milliseconds_of(picture)});
}
