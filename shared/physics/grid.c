// Boxes are sorted by the column of their left side and swept from left to right. A crowd is first
// dealt into horizontal bands, which makes the sweep a grid. Columns are sorted by radix and bands
// wrap around, so the empty space between far-flung bodies costs nothing.
#include "shared/physics/grid_parts.h"

enum { DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS, DIGITS_MAX = 3, FEW_BOXES = 512 };

static inline uint32_t column_of(const GridLayout *layout, float x) {
    return (uint32_t)(int32_t)((x - layout->origin.x) * layout->scale.x);
}

static inline uint32_t row_of(const GridLayout *layout, float y) {
    return (uint32_t)(int32_t)((y - layout->origin.y) * layout->scale.y);
}

static GridLayout lay_out(const GridKernel *kernel, const Bounds *boxes, uint32_t count) {
    Vec2 sum;
    const Bounds all = kernel->measure(boxes, count, &sum);
    const Vec2 mean = {greater(sum.x / (float)count, 0.01f), greater(sum.y / (float)count, 0.01f)};
    const Vec2 extent = {greater(all.high.x - all.low.x, 1), greater(all.high.y - all.low.y, 1)};

    // As few digits as keep a column no wider than a box.
    float columns = DIGIT_VALUES;
    for (int digits = 1; digits < DIGITS_MAX && columns * mean.x < extent.x; digits++) {
        columns *= DIGIT_VALUES;
    }
    GridLayout layout = {.origin = all.low,
                         .scale.x = lesser(0.99f * columns / extent.x, 2 / mean.x)};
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

// One pass of the radix sort. With no `from`, the boxes come in their own order.
static inline void sort_by_digit(const GridLayout *layout, const uint32_t *columns, uint32_t count,
                                 uint32_t shift, const uint32_t *from, uint32_t *to) {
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
        const uint32_t index = from ? from[i] : i;
        to[starts[columns[index] >> shift & (DIGIT_VALUES - 1)]++] = index;
    }
}

// Returns whichever of the two orders ends up sorted.
static uint32_t *sort_by_column(const GridLayout *layout, const uint32_t *columns, uint32_t count,
                                uint32_t *order, uint32_t *spare) {
    sort_by_digit(layout, columns, count, 0, NULL, order);
    for (uint32_t shift = DIGIT_BITS; layout->last_column >> shift; shift += DIGIT_BITS) {
        sort_by_digit(layout, columns, count, shift, order, spare);
        uint32_t *sorted = spare;
        spare = order;
        order = sorted;
    }
    return order;
}

// Sets where each band starts, with a spare place after each, and returns where they all end.
static size_t measure_bands(uint32_t band_mask, const GridCells *cells, uint32_t count,
                            uint32_t *starts) {
    memset(starts, 0, (band_mask + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = cells->first_rows[i];
        const uint32_t more = cells->more_rows[i];
        starts[first & band_mask]++;
        starts[(first + 1) & band_mask] += more > 0;
        for (uint32_t row = 2; row <= more; row++) {
            starts[(first + row) & band_mask]++;
        }
    }
    size_t total = 0;
    for (uint32_t band = 0; band <= band_mask; band++) {
        const uint32_t size = starts[band];
        starts[band] = (uint32_t)total;
        total += size + 1;
    }
    return total;
}

// Moves each of `starts` on to the end of its band. A box is written into the next band whether or
// not it reaches it, which spares a branch; if not, it is written over.
static void deal(uint32_t band_mask, const GridCells *cells, const uint32_t *order, uint32_t count,
                 uint32_t *indices, uint32_t *starts) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = order[i];
        const uint32_t first = cells->first_rows[index];
        const uint32_t more = cells->more_rows[index];
        indices[starts[first & band_mask]++] = index;
        const uint32_t second = starts[(first + 1) & band_mask];
        indices[second] = index;
        starts[(first + 1) & band_mask] = second + (more > 0);
        for (uint32_t row = 2; row <= more; row++) {
            indices[starts[(first + row) & band_mask]++] = index;
        }
    }
}

typedef struct {
    const GridKernel *kernel;
    GridLayout layout;
    const Bounds *boxes;
    GridEntries entries;
    GridVisit *visit;
    void *context;
} Sweep;

// Returns how many pairs it listed. One loop takes every bit, so that no branch depends on them.
static uint32_t list_pairs(const Sweep *sweep, uint32_t band, const uint32_t *indices,
                           GridHits *hits, uint32_t hit_count, GridPair *restrict pairs) {
    const GridLayout layout = sweep->layout;
    const float *low_y = sweep->entries.low_y;
    uint32_t count = 0;
    for (const GridHits *end = hits + hit_count; hits < end;) {
        const uint64_t bits = hits->bits;
        const uint32_t bit = (uint32_t)__builtin_ctzll(bits);
        const uint32_t at = hits->at + bit % LANES_MAX;
        const uint32_t other = hits->next + bit % LANES_MAX + bit / LANES_MAX;
        hits->bits = bits & (bits - 1);
        hits += (bits & (bits - 1)) == 0;
        // Two boxes may share several bands. The one where their overlap begins reports it.
        const uint32_t row = row_of(&layout, greater(low_y[at], low_y[other]));
        pairs[count] = (GridPair){indices[at], indices[other]};
        count += (row & layout.band_mask) == band;
    }
    return count;
}

// `indices` are in order of column, and the LANES_MAX after them name boxes too. Returns whether
// to go on.
static bool sweep_band(const Sweep *sweep, uint32_t band, const uint32_t *indices, uint32_t count) {
    GridHits hits[GRID_HITS_MAX];
    GridPair pairs[GRID_HITS_MAX * GRID_REACH * LANES_MAX];
    sweep->kernel->gather(&sweep->layout, sweep->boxes, indices, count, &sweep->entries);
    for (GridHits place = {.next = 1}; place.at < count;) {
        const uint32_t hit_count = sweep->kernel->sweep(&sweep->entries, &place, count, hits);
        if (!sweep->visit(sweep->context, pairs,
                          list_pairs(sweep, band, indices, hits, hit_count, pairs))) {
            return false;
        }
    }
    return true;
}

// False when memory runs out.
static bool sweep_in_bands(Grid *grid, const Sweep *sweep, const GridCells *cells,
                           const uint32_t *order, uint32_t count) {
    const uint32_t band_mask = sweep->layout.band_mask;
    if (!array_reserve(&grid->bands, band_mask + 1)) {
        return false;
    }
    uint32_t *ends = grid->bands.items;
    const size_t total = measure_bands(band_mask, cells, count, ends) + LANES_MAX;
    if (!array_reserve(&grid->dealt, total)) {
        return false;
    }
    uint32_t *dealt = memset(grid->dealt.items, 0, total * sizeof *dealt);
    deal(band_mask, cells, order, count, dealt, ends);
    for (uint32_t band = 0, start = 0; band <= band_mask; start = ends[band++] + 1) {
        if (ends[band] - start > 1 && !sweep_band(sweep, band, dealt + start, ends[band] - start)) {
            break;
        }
    }
    return true;
}

bool grid_find_pairs(Grid *grid, const GridKernel *kernel, const Bounds *boxes, uint32_t count,
                     GridVisit *visit, void *context) {
    if (count < 2) {
        return true;
    }
    const size_t room = (size_t)count + GRID_GAP;
    if (!array_reserve(&grid->order, room * 5) || !array_reserve(&grid->sides, room * 4) ||
        !array_reserve(&grid->columns, room * 2)) {
        return false;
    }
    float *sides = grid->sides.items;
    int32_t *columns = grid->columns.items;
    const GridEntries entries = {sides,   sides + room,  sides + 2 * room, sides + 3 * room,
                                 columns, columns + room};
    const Sweep sweep = {kernel, lay_out(kernel, boxes, count), boxes, entries, visit, context};
    uint32_t *memory = grid->order.items;
    const GridCells cells = {memory, memory + room, memory + 2 * room};
    kernel->locate(&sweep.layout, boxes, count, &cells);
    uint32_t *order =
        sort_by_column(&sweep.layout, cells.columns, count, memory + 3 * room, memory + 4 * room);
    if (sweep.layout.band_mask > 0) {
        return sweep_in_bands(grid, &sweep, &cells, order, count);
    }
    memset(order + count, 0, LANES_MAX * sizeof *order);
    sweep_band(&sweep, 0, order, count);
    return true;
}

void grid_free(Grid *grid) {
    array_free(&grid->order);
    array_free(&grid->bands);
    array_free(&grid->dealt);
    array_free(&grid->columns);
    array_free(&grid->sides);
}
