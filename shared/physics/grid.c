// Boxes are sorted by the column of their left side and swept from left to right. A crowd is first
// dealt into horizontal bands, which makes the sweep a grid. Columns are sorted by radix and bands
// wrap around, so the empty space between far-flung bodies costs nothing.
#include "shared/physics/grid.h"

enum { DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS, DIGITS_MAX = 3, FEW_BOXES = 512 };

typedef struct {
    Vec2 origin;
    Vec2 scale; // Columns and rows to the point.
    uint32_t last_column;
    uint32_t band_mask; // One less than the number of bands. Row r is in band r & band_mask.
} Layout;

// The boxes of every band in turn, each band followed by boxes that overlap nothing.
typedef struct {
    float *low_x;
    float *low_y;
    float *high_x;
    float *high_y;
    uint32_t *columns;
    uint32_t *indices;
} Entries;

static inline uint32_t column_of(const Layout *layout, float x) {
    return (uint32_t)(int32_t)((x - layout->origin.x) * layout->scale.x);
}

static inline uint32_t row_of(const Layout *layout, float y) {
    return (uint32_t)(int32_t)((y - layout->origin.y) * layout->scale.y);
}

static Layout lay_out(const Bounds *boxes, uint32_t count) {
    Bounds all = BOUNDS_EMPTY;
    Vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        all = bounds_join(all, boxes[i]);
        sum = vec2_add(sum, vec2_subtract(boxes[i].high, boxes[i].low));
    }
    const Vec2 mean = {greater(sum.x / (float)count, 0.01f), greater(sum.y / (float)count, 0.01f)};
    const Vec2 extent = {greater(all.high.x - all.low.x, 1), greater(all.high.y - all.low.y, 1)};

    // As few digits as keep a column no wider than a box.
    float columns = DIGIT_VALUES;
    for (int digits = 1; digits < DIGITS_MAX && columns * mean.x < extent.x; digits++) {
        columns *= DIGIT_VALUES;
    }
    Layout layout = {.origin = all.low, .scale.x = lesser(0.99f * columns / extent.x, 3 / mean.x)};
    layout.last_column = column_of(&layout, all.high.x);
    if (count > FEW_BOXES || sum.x > BOUNDS_AT_ONCE * extent.x) {
        // A sparse crowd gets taller bands, so that fewer boxes are dealt into two.
        const float roomy = 2 * extent.x / sum.x * extent.y;
        const float height = greater(4 * mean.y, lesser(roomy, 32 * mean.y));
        layout.scale.y = lesser(1 / height, 1e9f / extent.y);
        const uint32_t last_row = row_of(&layout, all.high.y);
        while (layout.band_mask < last_row && layout.band_mask < count / 16) {
            layout.band_mask = layout.band_mask * 2 + 1;
        }
    }
    return layout;
}

// `memory` has room for three times `count`: the columns, and two orders. Returns the sorted one.
static const uint32_t *sort_by_column(const Layout *layout, const Bounds *boxes, uint32_t count,
                                      uint32_t *memory) {
    uint32_t *columns = memory;
    uint32_t *from = memory + count;
    uint32_t *to = from + count;
    for (uint32_t i = 0; i < count; i++) {
        columns[i] = column_of(layout, boxes[i].low.x);
        from[i] = i;
    }
    for (uint32_t shift = 0; layout->last_column >> shift; shift += DIGIT_BITS) {
        const uint32_t highest = layout->last_column >> shift;
        const uint32_t values = highest < DIGIT_VALUES ? highest + 1 : DIGIT_VALUES;
        uint32_t starts[DIGIT_VALUES] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[columns[i] >> shift & (DIGIT_VALUES - 1)]++;
        }
        for (uint32_t value = 0, total = 0; value < values; value++) {
            const uint32_t size = starts[value];
            starts[value] = total;
            total += size;
        }
        for (uint32_t i = 0; i < count; i++) {
            to[starts[columns[from[i]] >> shift & (DIGIT_VALUES - 1)]++] = from[i];
        }
        uint32_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

// The last row that needs an entry: a box is in no band twice.
static inline uint32_t last_row_of(const Layout *layout, const Bounds *box, uint32_t first_row) {
    const uint32_t row = row_of(layout, box->high.y);
    return row - first_row > layout->band_mask ? first_row + layout->band_mask : row;
}

// Sets where each band starts, and returns the number of entries.
static size_t measure_bands(const Layout *layout, const Bounds *boxes, uint32_t count,
                            uint32_t *starts) {
    memset(starts, 0, (layout->band_mask + 1) * sizeof *starts);
    if (layout->band_mask == 0) {
        return (size_t)count + BOUNDS_AT_ONCE;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = row_of(layout, boxes[i].low.y);
        for (uint32_t row = first, last = last_row_of(layout, &boxes[i], first); row <= last;
             row++) {
            starts[row & layout->band_mask]++;
        }
    }
    size_t total = 0;
    for (uint32_t band = 0; band <= layout->band_mask; band++) {
        const uint32_t size = starts[band];
        starts[band] = (uint32_t)total;
        total += size + BOUNDS_AT_ONCE;
    }
    return total;
}

static inline void put(const Entries *entries, uint32_t at, Bounds box, uint32_t column,
                       uint32_t index) {
    entries->low_x[at] = box.low.x;
    entries->low_y[at] = box.low.y;
    entries->high_x[at] = box.high.x;
    entries->high_y[at] = box.high.y;
    entries->columns[at] = column;
    entries->indices[at] = index;
}

// Moves each of `starts` on to the end of its band.
static void deal(const Layout *layout, const Bounds *boxes, uint32_t count, const uint32_t *order,
                 const uint32_t *columns, const Entries *entries, uint32_t *starts) {
    if (layout->band_mask == 0) {
        for (uint32_t i = 0; i < count; i++) {
            put(entries, i, boxes[order[i]], columns[order[i]], order[i]);
        }
        starts[0] = count;
    }
    for (uint32_t i = 0; layout->band_mask > 0 && i < count; i++) {
        const Bounds *box = &boxes[order[i]];
        const uint32_t first = row_of(layout, box->low.y);
        for (uint32_t row = first, last = last_row_of(layout, box, first); row <= last; row++) {
            put(entries, starts[row & layout->band_mask]++, *box, columns[order[i]], order[i]);
        }
    }
    for (uint32_t band = 0; band <= layout->band_mask; band++) {
        for (uint32_t i = 0; i < BOUNDS_AT_ONCE; i++) {
            put(entries, starts[band] + i, BOUNDS_EMPTY, UINT32_MAX, 0);
        }
    }
}

static inline void sweep_from(const Layout *layout, const Entries *entries, uint32_t band,
                              uint32_t at, GridVisit *visit, void *context) {
    const Bounds box = {{entries->low_x[at], entries->low_y[at]},
                        {entries->high_x[at], entries->high_y[at]}};
    const uint32_t last_column = column_of(layout, box.high.x);
    uint32_t next = at + 1;
    do {
        uint32_t hits = bounds_overlap_eight(box, entries->low_x + next, entries->low_y + next,
                                             entries->high_x + next, entries->high_y + next);
        for (; hits; hits &= hits - 1) {
            // Two boxes may share several bands. The one where their overlap begins reports it.
            const uint32_t other = next + (uint32_t)__builtin_ctz(hits);
            const uint32_t row = row_of(layout, greater(box.low.y, entries->low_y[other]));
            if ((row & layout->band_mask) == band) {
                visit(context, entries->indices[at], entries->indices[other]);
            }
        }
        next += BOUNDS_AT_ONCE;
    } while (entries->columns[next - 1] <= last_column);
}

bool grid_find_pairs(Grid *grid, const Bounds *boxes, uint32_t count, GridVisit *visit,
                     void *context, const bool *stop) {
    if (count < 2) {
        return true;
    }
    const Layout layout = lay_out(boxes, count);
    if (!array_reserve(&grid->order, (size_t)count * 3) ||
        !array_reserve(&grid->bands, layout.band_mask + 1)) {
        return false;
    }
    uint32_t *ends = grid->bands.items;
    const size_t total = measure_bands(&layout, boxes, count, ends);
    if (!array_reserve(&grid->sides, total * 4) || !array_reserve(&grid->labels, total * 2)) {
        return false;
    }
    float *sides = grid->sides.items;
    const Entries entries = {sides,
                             sides + total,
                             sides + 2 * total,
                             sides + 3 * total,
                             grid->labels.items,
                             grid->labels.items + total};
    const uint32_t *order = sort_by_column(&layout, boxes, count, grid->order.items);
    deal(&layout, boxes, count, order, grid->order.items, &entries, ends);
    for (uint32_t band = 0, at = 0; band <= layout.band_mask; band++, at += BOUNDS_AT_ONCE) {
        for (const uint32_t end = ends[band]; at < end && !*stop; at++) {
            sweep_from(&layout, &entries, band, at, visit, context);
        }
    }
    return true;
}

void grid_free(Grid *grid) {
    array_free(&grid->order);
    array_free(&grid->bands);
    array_free(&grid->labels);
    array_free(&grid->sides);
}
