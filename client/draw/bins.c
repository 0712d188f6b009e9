// The "maximal rectangles" method: a page keeps each largest empty rectangle, though they overlap,
// and an item goes to the one that it fits most closely.
#include "client/draw/bins.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { GAPS_MAX = 512 }; // Past this the smallest are forgotten, which bounds an item's cost.

static const double GROWTH = 1.05; // Of the last page's area, from one try to the next.

typedef struct {
    SDL_Rect gaps[GAPS_MAX];
    int count;
} Room;

typedef struct {
    BinItem item;
    uint32_t index; // Among the caller's items.
    bool is_placed;
} Entry;

static bool holds(SDL_Rect outer, SDL_Rect inner) {
    return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.w <= outer.x + outer.w &&
           inner.y + inner.h <= outer.y + outer.h;
}

static void add_gap(Room *room, SDL_Rect gap) {
    for (int i = 0; i < room->count; i++) {
        if (holds(room->gaps[i], gap)) {
            return;
        }
    }
    if (room->count < GAPS_MAX) {
        room->gaps[room->count++] = gap;
        return;
    }
    SDL_Rect *smallest = &gap;
    for (SDL_Rect *other = room->gaps; other < room->gaps + GAPS_MAX; other++) {
        smallest = other->w * other->h < smallest->w * smallest->h ? other : smallest;
    }
    *smallest = gap;
}

static int larger_gap_first(const void *a, const void *b) {
    const SDL_Rect *first = a, *second = b;
    const int order = second->w * second->h - first->w * first->h;
    return order ? order : memcmp(first, second, sizeof *first);
}

static void occupy(Room *room, SDL_Rect used) {
    SDL_Rect parts[4 * GAPS_MAX];
    size_t part_count = 0;
    const int right = used.x + used.w, bottom = used.y + used.h;
    for (int i = room->count - 1; i >= 0; i--) {
        const SDL_Rect gap = room->gaps[i];
        if (gap.x >= right || gap.y >= bottom || gap.x + gap.w <= used.x ||
            gap.y + gap.h <= used.y) {
            continue;
        }
        room->gaps[i] = room->gaps[--room->count];
        const SDL_Rect sides[] = {{gap.x, gap.y, used.x - gap.x, gap.h},
                                  {gap.x, gap.y, gap.w, used.y - gap.y},
                                  {right, gap.y, gap.x + gap.w - right, gap.h},
                                  {gap.x, bottom, gap.w, gap.y + gap.h - bottom}};
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            if (sides[side].w > 0 && sides[side].h > 0) {
                parts[part_count++] = sides[side];
            }
        }
    }
    // In this order, no part can hold one that has been added before it.
    qsort(parts, part_count, sizeof *parts, larger_gap_first);
    for (size_t i = 0; i < part_count; i++) {
        add_gap(room, parts[i]);
    }
}

static SDL_Rect footprint(const BinItem *item) {
    return (SDL_Rect){item->x, item->y, item->is_turned ? item->height : item->width,
                      item->is_turned ? item->width : item->height};
}

static bool place(Room *room, BinItem *item, bool may_turn) {
    int best = INT_MAX;
    for (int turns = 0; turns <= may_turn; turns++) {
        const int width = turns ? item->height : item->width;
        const int height = turns ? item->width : item->height;
        for (const SDL_Rect *gap = room->gaps; gap < room->gaps + room->count; gap++) {
            const int across = gap->w - width, down = gap->h - height;
            const int slack = SDL_min(across, down) * PAGE_SIDE_MAX + SDL_max(across, down);
            if (across >= 0 && down >= 0 && slack < best) {
                best = slack;
                item->x = gap->x, item->y = gap->y, item->is_turned = turns;
            }
        }
    }
    if (best < INT_MAX) {
        occupy(room, footprint(item));
    }
    return best < INT_MAX;
}

// True if all are placed. A page that is not of the largest size is given up at its first misfit.
static bool fill_page(Entry *entries, uint32_t count, SDL_Point size, BinRules rules) {
    const bool is_largest = size.x == PAGE_SIDE_MAX && size.y == PAGE_SIDE_MAX;
    Room room = {.gaps = {{0, 0, size.x, size.y}}, .count = 1};
    occupy(&room, (SDL_Rect){0, 0, rules.corner, rules.corner});
    bool has_all = true;
    for (uint32_t i = 0; i < count && (has_all || is_largest); i++) {
        entries[i].is_placed = place(&room, &entries[i].item, rules.may_turn);
        has_all &= entries[i].is_placed;
    }
    return has_all;
}

static int side_within(double side, int least) {
    return (int)fmin(fmax(ceil(side), least), PAGE_SIDE_MAX);
}

// Tries larger and larger pages, until one holds everything or is as large as can be.
static void fill_smallest_page(Entry *entries, uint32_t count, BinRules rules) {
    double area = rules.corner * rules.corner;
    SDL_Point least = {1, 1};
    for (uint32_t i = 0; i < count; i++) {
        const BinItem *item = &entries[i].item;
        const bool lies_down = rules.may_turn && item->height > item->width;
        area += item->width * item->height;
        least.x = SDL_max(least.x, lies_down ? item->height : item->width);
        least.y = SDL_max(least.y, lies_down ? item->width : item->height);
    }
    for (bool is_done = false; !is_done; area *= GROWTH) {
        SDL_Point size = {.y = side_within(area / side_within(sqrt(area), least.x), least.y)};
        size.x = side_within(area / size.y, least.x);
        is_done = fill_page(entries, count, size, rules) ||
                  (size.x == PAGE_SIDE_MAX && size.y == PAGE_SIDE_MAX);
    }
}

static int longer_entry_first(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    const BinItem *p = &first->item, *q = &second->item;
    int order = SDL_max(q->width, q->height) - SDL_max(p->width, p->height);
    order = order ? order : q->width * q->height - p->width * p->height;
    return order ? order : (int)first->index - (int)second->index;
}

// Gives the pages' area, or INT64_MAX if there would be too many. `entries` is room to work in.
static int64_t arrange(BinItem *items, Entry *entries, uint32_t count, BinRules rules, Bins *bins) {
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (Entry){.item = items[i], .index = i};
    }
    qsort(entries, count, sizeof *entries, longer_entry_first);
    int64_t area = 0;
    for (bins->count = 0; count > 0 && bins->count < BINS_MAX; bins->count++) {
        fill_smallest_page(entries, count, rules);
        SDL_Point size = {rules.corner, rules.corner};
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (!entries[i].is_placed) {
                entries[left++] = entries[i];
                continue;
            }
            const SDL_Rect used = footprint(&entries[i].item);
            size = (SDL_Point){SDL_max(size.x, used.x + used.w), SDL_max(size.y, used.y + used.h)};
            entries[i].item.page = bins->count;
            items[entries[i].index] = entries[i].item;
        }
        count = left;
        bins->sizes[bins->count] = size;
        area += (int64_t)size.x * size.y;
    }
    return count == 0 ? area : INT64_MAX;
}

Status bins_fill(BinItem *items, uint32_t count, BinRules rules, Bins *out, Error *error) {
    Entry *entries = calloc(count + 1, sizeof *entries);
    BinItem *turned = calloc(count + 1, sizeof *turned);
    if (!entries || !turned) {
        free(entries);
        free(turned);
        return error_set(error, STATUS_NO_MEMORY, "no memory to pack the images");
    }
    memcpy(turned, items, count * sizeof *items);
    Bins turned_bins = {0};
    const int64_t area = arrange(items, entries, count, (BinRules){.corner = rules.corner}, out);
    const bool turns =
        rules.may_turn && arrange(turned, entries, count, rules, &turned_bins) < area;
    if (turns) {
        memcpy(items, turned, count * sizeof *items);
        *out = turned_bins;
    }
    free(entries);
    free(turned);
    if (area == INT64_MAX && !turns) {
        return error_set(error, STATUS_FULL,
                         "the images need more than %d pages of %d x %d pixels; use fewer or "
                         "smaller ones",
                         BINS_MAX, PAGE_SIDE_MAX, PAGE_SIDE_MAX);
    }
    return STATUS_OK;
}
