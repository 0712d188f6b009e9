#include "client/draw/map_plan.h"

#include <stdlib.h>
#include <string.h>

#define NOWHERE ((MapRect){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static MapRect around(MapRect a, MapRect b) {
    return (MapRect){{fminf(a.low.x, b.low.x), fminf(a.low.y, b.low.y)},
                     {fmaxf(a.high.x, b.high.x), fmaxf(a.high.y, b.high.y)}};
}

static MapRect moved(Transform place, Vec2 low, Vec2 high) {
    MapRect rect = NOWHERE;
    for (int i = 0; i < 4; i++) {
        const Vec2 corner =
            transform_point(place, (Vec2){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y});
        rect = around(rect, (MapRect){corner, corner});
    }
    return rect;
}

static MapRect box_of(const Placement *placement, const MapLayer *layer, const MapObject *object) {
    if (object->kind == MAP_OBJECT_TEXT) {
        // Text may overflow its box, but not by more than two ems for each of its bytes.
        const float reach = 2 * (float)object->text->pixel_size * (float)strlen(object->text->text);
        return moved(placement_object(placement, layer, object), (Vec2){-reach, -reach},
                     (Vec2){(float)object->width + reach, (float)object->height + reach});
    }
    const MapTile *tile = map_tile(placement->map, object->gid);
    MapRect rect = NOWHERE;
    for (uint32_t i = 0; i <= tile->frame_count; i++) {
        const MapTile *shown = i ? map_tile(placement->map, tile->frames[i - 1].gid) : tile;
        if (shown) {
            rect = around(rect,
                          moved(placement_tile_object(placement, layer, object, shown),
                                (Vec2){0, 0}, (Vec2){(float)shown->width, (float)shown->height}));
        }
    }
    return rect;
}

static int compare_heights(const void *a, const void *b) {
    const MapObject *first = *(const MapObject *const *)a, *second = *(const MapObject *const *)b;
    const int order = (first->y > second->y) - (first->y < second->y);
    return order ? order : (first > second) - (first < second);
}

static bool is_drawn(const Map *map, const MapObject *object) {
    return object->visible && (object->kind == MAP_OBJECT_TEXT ||
                               (object->kind == MAP_OBJECT_TILE && map_tile(map, object->gid)));
}

static bool make_plan(const Placement *placement, const MapLayer *layer, MapPlan *plan) {
    plan->objects = calloc(layer->object_count, sizeof(const MapObject *));
    if (!plan->objects) {
        return false;
    }
    for (uint32_t i = 0; i < layer->object_count; i++) {
        if (is_drawn(placement->map, &layer->objects[i])) {
            plan->objects[plan->count++] = &layer->objects[i];
        }
    }
    if (layer->draws_top_down) {
        qsort(plan->objects, plan->count, sizeof(const MapObject *), compare_heights);
    }
    plan->leaves = 1;
    while (plan->leaves < plan->count) {
        plan->leaves *= 2;
    }
    plan->boxes = calloc(2 * (size_t)plan->leaves, sizeof *plan->boxes);
    if (!plan->boxes) {
        return false;
    }
    for (uint32_t i = 0; i < plan->leaves; i++) {
        plan->boxes[plan->leaves + i] =
            i < plan->count ? box_of(placement, layer, plan->objects[i]) : NOWHERE;
    }
    for (size_t i = plan->leaves - 1; i > 0; i--) {
        plan->boxes[i] = around(plan->boxes[2 * i], plan->boxes[2 * i + 1]);
    }
    return true;
}

bool map_plans_create(const Placement *placement, MapPlan **out) {
    const Map *map = placement->map;
    *out = calloc((size_t)map->layer_count + 1, sizeof **out);
    bool fits = *out != NULL;
    for (uint32_t i = 0; fits && i < map->layer_count; i++) {
        fits =
            map->layers[i].object_count == 0 || make_plan(placement, &map->layers[i], &(*out)[i]);
    }
    return fits;
}

void map_plans_destroy(MapPlan *plans, uint32_t count) {
    for (uint32_t i = 0; plans && i < count; i++) {
        free(plans[i].objects);
        free(plans[i].boxes);
    }
    free(plans);
}

uint32_t map_plan_next(const MapPlan *plan, MapRect sight, uint32_t from, uint32_t *visits) {
    if (from >= plan->count) {
        return plan->count;
    }
    uint32_t at = from ? plan->leaves + from : 1;
    do {
        const MapRect box = plan->boxes[at];
        ++*visits;
        if (box.low.x < sight.high.x && box.high.x > sight.low.x && box.low.y < sight.high.y &&
            box.high.y > sight.low.y) {
            if (at >= plan->leaves) {
                return at - plan->leaves;
            }
            at *= 2;
        } else { // On to the largest box that begins where this one ends; past the last, box 1.
            at++;
            at >>= __builtin_ctz(at);
        }
    } while (at > 1);
    return plan->count;
}
