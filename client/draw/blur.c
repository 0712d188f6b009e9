#include "client/draw/blur.h"

#include <math.h>

// With at least this many cells to a standard deviation, interpolating errs by under 1%.
static const float CELLS_PER_SIGMA = 1.75F;
static const float REACH_IN_SIGMAS = 3.3F;
enum { REACH_MAX = 12, CELL_SIDE_MAX = 4096 };

typedef struct {
    float weights[REACH_MAX + 1]; // From the middle outwards.
    int reach;
} Kernel;

static Kernel kernel_of(float sigma, int cell_side) {
    // Averaging into cells and interpolating out of them both blur, and variances add.
    const float area = (float)cell_side * (float)cell_side;
    const float already = cell_side > 1 ? (area - 1) / 12 + area / 6 : 0;
    const float variance = fmaxf((sigma * sigma - already) / area, 1e-4F);
    Kernel kernel = {.reach = (int)fminf(ceilf(REACH_IN_SIGMAS * sqrtf(variance)), REACH_MAX)};
    float total = 0;
    for (int i = 0; i <= kernel.reach; i++) {
        kernel.weights[i] = expf(-(float)(i * i) / (2 * variance));
        total += kernel.weights[i] * (i ? 2.0F : 1.0F);
    }
    for (int i = 0; i <= kernel.reach; i++) {
        kernel.weights[i] /= total;
    }
    return kernel;
}

// Sums one row of cells into `line`, which has REACH_MAX zeros on either side.
static void gather(const Blur *blur, const Image *image, int row, Channels *line) {
    const int side = blur->cell_side;
    memset(line - REACH_MAX, 0, (size_t)(blur->columns + 2 * REACH_MAX) * sizeof *line);
    for (int y = row * side; y < SDL_min((row + 1) * side, image->height); y++) {
        const SDL_Color *pixels = image_at(image, 0, y);
        for (int column = 0, x = 0; column < blur->columns; column++) {
            Channels sum = line[column];
            for (const int end = SDL_min(x + side, image->width); x < end; x++) {
                sum += blur_channels(pixels[x]);
            }
            line[column] = sum;
        }
    }
}

static void blur_across(Blur *blur, const Image *image, const Kernel *kernel) {
    Channels *line = blur->line.items + REACH_MAX;
    const float share = 1 / ((float)blur->cell_side * (float)blur->cell_side);
    for (int row = 0; row < blur->rows; row++) {
        gather(blur, image, row, line);
        Channels *out = blur->across.items + (ptrdiff_t)row * blur->columns;
        for (int x = 0; x < blur->columns; x++) {
            Channels sum = line[x] * kernel->weights[0];
            for (int i = 1; i <= kernel->reach; i++) {
                sum += (line[x - i] + line[x + i]) * kernel->weights[i];
            }
            out[x] = sum * share;
        }
    }
}

static void blur_down(Blur *blur, const Kernel *kernel) {
    const ptrdiff_t columns = blur->columns;
    Channels *zeros = blur->line.items;
    memset(zeros, 0, (size_t)columns * sizeof *zeros);
    for (int row = 0; row < blur->rows; row++) {
        const Channels *middle = blur->across.items + row * columns;
        Channels *out = blur->cells.items + row * columns;
        for (ptrdiff_t x = 0; x < columns; x++) {
            out[x] = middle[x] * kernel->weights[0];
        }
        for (int i = 1; i <= kernel->reach; i++) {
            const Channels *above = row >= i ? middle - i * columns : zeros;
            const Channels *below = row + i < blur->rows ? middle + i * columns : zeros;
            const float weight = kernel->weights[i];
            for (ptrdiff_t x = 0; x < columns; x++) {
                out[x] += (above[x] + below[x]) * weight;
            }
        }
    }
}

bool blur_image(Blur *blur, const Image *image, float sigma) {
    const int side = (int)fminf(fmaxf(sigma / CELLS_PER_SIGMA, 1), CELL_SIDE_MAX);
    blur->cell_side = side;
    blur->width = image->width;
    blur->columns = (image->width + side - 1) / side;
    blur->rows = (image->height + side - 1) / side;
    const size_t count = (size_t)blur->columns * (size_t)blur->rows;
    if (!array_reserve(&blur->cells, count) || !array_reserve(&blur->across, count) ||
        !array_reserve(&blur->line, (size_t)(blur->columns + 2 * REACH_MAX)) ||
        !array_reserve(&blur->row, (size_t)image->width)) {
        return false;
    }
    const Kernel kernel = kernel_of(sigma, side);
    blur_across(blur, image, &kernel);
    blur_down(blur, &kernel);
    return true;
}

// The place of a pixel's middle among the middles of `count` cells.
static inline float cell_at(float pixel, float cells_per_pixel, int count) {
    const float place = (pixel + 0.5F) * cells_per_pixel - 0.5F;
    return SDL_clamp(place, 0, (float)(count - 1));
}

const Channels *blur_row(Blur *blur, int y, Vec2 shift) {
    const int columns = blur->columns;
    if (blur->cell_side == 1 && shift.x == 0 && shift.y == 0) {
        return blur->cells.items + (ptrdiff_t)y * columns;
    }
    const float cells_per_pixel = 1 / (float)blur->cell_side;
    const float down = cell_at((float)y - shift.y, cells_per_pixel, blur->rows);
    const int row = (int)down;
    const Channels *above = blur->cells.items + (ptrdiff_t)row * columns;
    const Channels *below = row + 1 < blur->rows ? above + columns : above;
    Channels *line = blur->line.items, *out = blur->row.items;
    for (int x = 0; x < columns; x++) {
        line[x] = above[x] + (below[x] - above[x]) * (down - (float)row);
    }
    line[columns] = line[columns - 1];
    for (int x = 0; x < blur->width; x++) {
        const float along = cell_at((float)x - shift.x, cells_per_pixel, columns);
        const int column = (int)along;
        out[x] = line[column] + (line[column + 1] - line[column]) * (along - (float)column);
    }
    return out;
}

void blur_free(Blur *blur) {
    array_free(&blur->cells);
    array_free(&blur->across);
    array_free(&blur->line);
    array_free(&blur->row);
}
