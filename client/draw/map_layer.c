#include "client/draw/map_layer.h"

#include "shared/content/name.h"

enum { STAMPS = 64 };

// What a gid comes to, flags and all, in this picture.
typedef struct {
    uint32_t gid;
    const Frame *frame; // NULL if there is nothing to draw.
    Transform place;    // From the unit square, with y up, to the pixels of its cell's box.
} Stamp;

static MapRect sight_of(const Batch *batch, const Transform *from_pixels) {
    const Quad view = batch_quad(from_pixels, (Box){0, 0, batch->size.x, batch->size.y});
    const Box box = batch_bounds(&view);
    return (MapRect){{box.left, box.bottom}, {box.right, box.top}};
}

// A corner is found in the map and only then in the view, in doubles, so that neighbours agree on
// it to the last bit, however far out they lie.
static void draw_frame(const MapBrush *brush, const Frame *frame, const Transform *place,
                       MapPoint at, Paint paint) {
    const Transform *view = &brush->to_pixels;
    for (uint32_t p = 0; p < frame->piece_count; p++) {
        Quad quad = batch_quad(place, frame->pieces[p].place);
        for (Vec2 *corner = quad.corners; corner < quad.corners + 4; corner++) {
            const double x = at.x + (double)corner->x, y = at.y + (double)corner->y;
            *corner = (Vec2){(float)((double)view->x_axis.x * x + (double)view->y_axis.x * y +
                                     (double)view->origin.x),
                             (float)((double)view->x_axis.y * x + (double)view->y_axis.y * y +
                                     (double)view->origin.y)};
        }
        batch_piece_at(&brush->canvas->batch, &frame->pieces[p], &quad, paint);
    }
}

static Transform from_unit_square(const Frame *frame) {
    return (Transform){{frame->width, 0}, {0, -frame->height}, {0, frame->height}};
}

// The tile that a gid shows at this moment, or NULL.
static const MapTile *tile_shown(const MapBrush *brush, uint32_t gid) {
    const MapTile *tile = map_tile(brush->art->map, gid);
    uint64_t period = 0;
    for (uint32_t i = 0; tile && i < tile->frame_count; i++) {
        period += tile->frames[i].duration_ms;
    }
    if (!tile || tile->frame_count == 0) {
        return tile;
    }
    const MapFrame *frame = tile->frames;
    for (uint64_t left = period ? brush->time_ms % period : 0; period && left >= frame->duration_ms;
         frame++) {
        left -= frame->duration_ms;
    }
    return map_tile(brush->art->map, frame->gid);
}

static Stamp stamp_of(const MapBrush *brush, uint32_t gid) {
    const MapTile *tile = tile_shown(brush, gid);
    if (!tile) {
        return (Stamp){.gid = gid};
    }
    const Frame *frame = map_art_tile(brush->art, tile);
    return (Stamp){gid, frame,
                   transform_multiply(placement_tile(&brush->art->placement, tile, gid),
                                      from_unit_square(frame))};
}

static uint32_t draw_tiles(const MapBrush *brush, MapRect sight) {
    const MapLayer *layer = brush->layer;
    const Placement *placement = &brush->art->placement;
    const Vec2 offset = placement_layer_offset(layer);
    PlacementWalk walk = placement_walk_visible(
        placement, (MapRect){vec2_subtract(sight.low, offset), vec2_subtract(sight.high, offset)},
        map_changes_widen(brush->changes, layer->bounds));
    Stamp stamps[STAMPS] = {0};
    uint32_t visits = 0;
    for (MapCell cell; placement_next(&walk, &cell);) {
        if (visits++ == MAP_LAYER_CELLS_IN_SIGHT_MAX) {
            canvas_warn(brush->canvas, "%s: the layer \"%s\" has over %d cells in sight; zoom in",
                        brush->art->path, layer->name, MAP_LAYER_CELLS_IN_SIGHT_MAX);
            break;
        }
        const TileChange *change = map_changes_find(brush->changes, cell.x, cell.y);
        const uint32_t gid = change ? change->gid : map_gid_at(layer, cell.x, cell.y);
        if (gid == 0) {
            continue;
        }
        Stamp *stamp = &stamps[(gid ^ gid >> 26) % STAMPS];
        if (stamp->gid != gid) {
            *stamp = stamp_of(brush, gid);
        }
        if (stamp->frame) {
            const Vec2 corner = placement_cell_corner(placement, cell);
            const MapPoint at = {(double)corner.x + (double)offset.x,
                                 (double)corner.y + (double)offset.y};
            draw_frame(brush, stamp->frame, &stamp->place, at, brush->paint);
        }
    }
    return visits;
}

// Which copies of an image are in sight along one axis.
typedef struct {
    double first, count;
} Copies;

static Copies copies_along(bool repeats, double offset, float side, float low, float high) {
    const double first = floor(((double)low - offset) / (double)side);
    return repeats ? (Copies){first, ceil(((double)high - offset) / (double)side) - first}
                   : (Copies){0, 1};
}

static uint32_t draw_image(const MapBrush *brush, MapRect sight) {
    const MapLayer *layer = brush->layer;
    const Frame *frame = map_art_image(brush->art, layer);
    if (frame->piece_count == 0) {
        return 0;
    }
    const MapPoint offset = {(double)(float)layer->offset.x, (double)(float)layer->offset.y};
    const Copies across =
        copies_along(layer->repeats_x, offset.x, frame->width, sight.low.x, sight.high.x);
    const Copies down =
        copies_along(layer->repeats_y, offset.y, frame->height, sight.low.y, sight.high.y);
    if (across.count < 1 || down.count < 1) {
        return 0;
    }
    if (!(across.count * down.count <= MAP_LAYER_COPIES_IN_SIGHT_MAX)) {
        canvas_warn(brush->canvas,
                    "%s: the layer \"%s\" repeats over %d times in sight; use a larger image",
                    brush->art->path, layer->name, MAP_LAYER_COPIES_IN_SIGHT_MAX);
        return 0;
    }
    const Transform place = from_unit_square(frame);
    for (int row = 0; row < (int)down.count; row++) {
        for (int column = 0; column < (int)across.count; column++) {
            const MapPoint at = {offset.x + (across.first + column) * (double)frame->width,
                                 offset.y + (down.first + row) * (double)frame->height};
            draw_frame(brush, frame, &place, at, brush->paint);
        }
    }
    return (uint32_t)(across.count * down.count);
}

static void warn_of_styles(const MapBrush *brush, const MapText *text) {
    if (text->horizontal == MAP_TEXT_JUSTIFY) {
        canvas_warn(brush->canvas, "%s: justified text is aligned left", brush->art->path);
    }
    if (!text->kerning) {
        canvas_warn(brush->canvas, "%s: text without kerning is drawn with it", brush->art->path);
    }
}

static Uint8 product(Uint8 a, Uint8 b) {
    return (Uint8)((a * b + 127) / 255);
}

// Tiled keeps text upright on an isometric map, and does not tint it.
static void draw_text(const MapBrush *brush, const MapObject *object, Paint paint) {
    static const TextAlign ACROSS[] = {ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT, ALIGN_LEFT};
    static const VerticalAlign DOWN[] = {VERTICAL_TOP, VERTICAL_CENTER, VERTICAL_BOTTOM,
                                         VERTICAL_TOP};
    static const float SLACK[] = {0, 0.5F, 1, 0};
    const MapText *text = object->text;
    warn_of_styles(brush, text);
    TextBlock block = {.text = text->text,
                       .size = strlen(text->text),
                       .style = text_style_default(),
                       .box = {text->wrap ? (float)object->width : 0, 0},
                       .anchor = {SLACK[text->horizontal], 1 - SLACK[text->vertical]},
                       .is_slanted = text->italic,
                       .is_underlined = text->underline,
                       .is_struck_out = text->strikeout,
                       .paint = {map_layer_color(text->color, 1), paint.blend}};
    block.paint.color.a = product(block.paint.color.a, paint.color.a);
    block.style.font_size = SDL_clamp((float)text->pixel_size, FONT_SIZE_MIN, FONT_SIZE_MAX);
    block.style.align = ACROSS[text->horizontal];
    block.style.vertical_align = DOWN[text->vertical];
    block.style.bold = text->bold;
    if (name_compare(text->font, "sans-serif") != 0) {
        SDL_utf8strlcpy(block.style.font, text->font, sizeof block.style.font);
    }
    const Vec2 origin = placement_object(&brush->art->placement, brush->layer, object).origin;
    const Transform box =
        transform_from_parts(origin, -placement_object_rotation(object), (Vec2){1, 1});
    const Transform in_box = {{1, 0},
                              {0, -1},
                              {(float)object->width * SLACK[text->horizontal],
                               (float)object->height * SLACK[text->vertical]}};
    const Transform to_pixels =
        transform_multiply(brush->to_pixels, transform_multiply(box, in_box));
    text_draw_block(brush->typesetter, brush->canvas, &block, &to_pixels);
}

static void draw_object(const MapBrush *brush, const MapObject *object) {
    Paint paint = brush->paint;
    paint.color.a = (Uint8)((float)paint.color.a * batch_unit((float)object->opacity) + 0.5F);
    if (object->kind == MAP_OBJECT_TEXT) {
        draw_text(brush, object, paint);
        return;
    }
    const MapTile *tile = tile_shown(brush, object->gid);
    if (tile) {
        const Frame *frame = map_art_tile(brush->art, tile);
        Transform place = placement_tile_object(&brush->art->placement, brush->layer, object, tile);
        const MapPoint at = {(double)place.origin.x, (double)place.origin.y};
        place.origin = (Vec2){0, 0};
        place = transform_multiply(place, from_unit_square(frame));
        draw_frame(brush, frame, &place, at, paint);
    }
}

static uint32_t draw_objects(const MapBrush *brush, MapRect sight) {
    const MapPlan *plan = &brush->art->plans[brush->layer - brush->art->map->layers];
    uint32_t visits = 0;
    for (uint32_t i = 0; (i = map_plan_next(plan, sight, i, &visits)) < plan->count; i++) {
        const MapObject *object = plan->objects[i];
        if (!map_changes_find(brush->changes, (int32_t)(object - brush->layer->objects), 0)) {
            draw_object(brush, object);
        }
    }
    return visits;
}

uint32_t map_layer_draw(const MapBrush *brush) {
    Transform from_pixels;
    if (!transform_invert(brush->to_pixels, &from_pixels)) {
        return 0;
    }
    const MapRect sight = sight_of(&brush->canvas->batch, &from_pixels);
    switch (brush->layer->kind) {
    case MAP_LAYER_TILES:
        return draw_tiles(brush, sight);
    case MAP_LAYER_IMAGE:
        return draw_image(brush, sight);
    case MAP_LAYER_OBJECTS:
        return draw_objects(brush, sight);
    case MAP_LAYER_GROUP:
        break;
    }
    return 0;
}
