// A sheet as a grid of cells: first its tags, playing, and from the next row on its frames.
#include "client/tools/exhibit.h"
#include "client/tools/marks.h"
#include "shared/sheets/sheet.h"

enum { ROOM_MIN = 112, ROOM_MAX = 256, GAP = 12, LABEL_HEIGHT = 18, LABEL_PIXELS_MIN = 48 };

static const double USUAL_FRAME_SECONDS = 0.1;

typedef struct {
    Sheet *sheet;
    float room;        // The side of the square in which a frame is shown.
    float enlargement; // A whole number, and the same for every frame.
    uint32_t columns;
    uint32_t tag_rows;
} Grid;

static uint32_t cell_count(const Sheet *sheet) {
    return sheet->tags.count + sheet->frames.count;
}

static Vec2 cell_size(const Grid *grid) {
    return (Vec2){grid->room + GAP, grid->room + GAP + LABEL_HEIGHT};
}

// The middle of a cell's square. The grid hangs from the origin.
static Vec2 cell_centre(const Grid *grid, uint32_t cell) {
    const uint32_t tags = grid->sheet->tags.count;
    const uint32_t place = cell < tags ? cell : cell - tags + grid->tag_rows * grid->columns;
    const uint32_t column = place % grid->columns, row = place / grid->columns;
    const float inset = GAP + grid->room / 2;
    return (Vec2){(float)column * cell_size(grid).x + inset,
                  -(float)row * cell_size(grid).y - inset};
}

static float longer_side(const SheetFrame *frame) {
    return (float)SDL_max(1, SDL_max(frame->region.full_width, frame->region.full_height));
}

static float scale_of(const Grid *grid, const SheetFrame *frame) {
    return fminf(grid->enlargement, grid->room / longer_side(frame));
}

static Box lay_out(Grid *grid) {
    const Sheet *sheet = grid->sheet;
    float longest = 1;
    for (uint32_t i = 0; i < sheet->frames.count; i++) {
        longest = fmaxf(longest, longer_side(&sheet->frames.items[i]));
    }
    grid->room = fminf(fmaxf(2 * ceilf(longest / 2), ROOM_MIN), ROOM_MAX);
    grid->enlargement = fmaxf(1, floorf(grid->room / longest));
    const uint32_t for_a_window = (uint32_t)ceil(sqrt(1.6 * cell_count(sheet)));
    grid->columns = SDL_min(for_a_window, SDL_max(sheet->tags.count, sheet->frames.count));
    REQUIRE(grid->columns > 0); // A sheet has a frame.
    grid->tag_rows = (sheet->tags.count + grid->columns - 1) / grid->columns;
    const uint32_t rows =
        grid->tag_rows + (sheet->frames.count + grid->columns - 1) / grid->columns;
    return (Box){0, -(float)rows * cell_size(grid).y - GAP,
                 (float)grid->columns * cell_size(grid).x + GAP, 0};
}

static json_t *facts_of(const Sheet *sheet) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    json_t *tags = json_array();
    for (uint32_t i = 0; i < sheet->tags.count; i++) {
        const SheetTag *tag = &sheet->tags.items[i];
        json_array_append_new(tags, json_pack("[siis]", tag->name, (int)tag->from, (int)tag->to,
                                              directions[tag->direction]));
    }
    int rotated = 0;
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        rotated += sheet->frames.items[i].region.turns != 0;
    }
    const SheetFrame *first = sheet->frames.items;
    return json_pack("{ss si ss s[ii] ss si si so}", "kind", "sheet", "frames",
                     (int)sheet->frame_count, "first_name", first->name, "first_source_size",
                     first->region.full_width, first->region.full_height, "format", sheet->format,
                     "rotated_frames", rotated, "pages", (int)sheet->pages.count, "tags", tags);
}

static Status read_sheet(Exhibit *exhibit, Error *error) {
    Sheet *sheet = NULL;
    const Status status = sheet_read(exhibit->folder, exhibit->path,
                                     (SheetWarnings){exhibit_warn, exhibit}, &sheet, error);
    if (!sheet) {
        return status;
    }
    Grid *grid = calloc(1, sizeof *grid);
    if (!grid) {
        sheet_destroy(sheet);
        return exhibit_no_memory(exhibit, error);
    }
    grid->sheet = sheet;
    exhibit->self = grid;
    exhibit->bounds = lay_out(grid);
    exhibit->facts = facts_of(sheet);
    return STATUS_OK;
}

static void destroy(void *self) {
    sheet_destroy(((Grid *)self)->sheet);
    free(self);
}

// `index` may be SHEET_ELSEWHERE, which leaves the cell empty.
static void show_frame(const Grid *grid, uint32_t index, PictureNode *node) {
    node->appearance.words[WORD_TEXTURE] = index == SHEET_ELSEWHERE ? 0 : index + 1;
    node->natural_size = true;
    if (index != SHEET_ELSEWHERE) {
        float *numbers = node->appearance.numbers;
        numbers[NUMBER_SCALE_X] = scale_of(grid, &grid->sheet->frames.items[index]);
        numbers[NUMBER_SCALE_Y] = numbers[NUMBER_SCALE_X];
    }
}

static Status mount(Exhibit *exhibit, Stage *stage, Error *error) {
    const Grid *grid = exhibit->self;
    const Sheet *sheet = grid->sheet;
    for (uint32_t cell = 0; cell < cell_count(sheet); cell++) {
        PictureNode *node = exhibit_add_node(exhibit, cell_centre(grid, cell));
        if (!node) {
            return exhibit_no_memory(exhibit, error);
        }
        show_frame(grid, cell < sheet->tags.count ? SHEET_ELSEWHERE : cell - sheet->tags.count,
                   node);
    }
    CatalogTexture *textures = calloc(sheet->frames.count + 1, sizeof *textures);
    if (!textures) {
        return exhibit_no_memory(exhibit, error);
    }
    for (uint32_t i = 0; i < sheet->frames.count; i++) {
        const SheetFrame *frame = &sheet->frames.items[i];
        textures[i] = (CatalogTexture){.width = (float)frame->region.full_width,
                                       .height = (float)frame->region.full_height,
                                       .files = {sheet->pages.items[frame->page].image},
                                       .regions = {frame->region},
                                       .is_nearest = grid->enlargement > 1};
    }
    const Status status =
        exhibit_mount_textures(exhibit, stage, textures, sheet->frames.count, error);
    free(textures);
    return status;
}

static double seconds_of(const Sheet *sheet, const SheetStep *step) {
    const float seconds =
        step->frame == SHEET_ELSEWHERE ? 0 : sheet->frames.items[step->frame].seconds;
    return seconds > 0 ? (double)seconds : USUAL_FRAME_SECONDS;
}

static uint32_t frame_at(const Sheet *sheet, const SheetTag *tag, double seconds) {
    double length = 0;
    for (uint32_t i = 0; i < tag->step_count; i++) {
        length += seconds_of(sheet, &sheet->steps.items[tag->first_step + i]);
    }
    double left = length > 0 ? fmod(seconds, length) : 0;
    for (uint32_t i = 0; i < tag->step_count; i++) {
        const SheetStep *step = &sheet->steps.items[tag->first_step + i];
        left -= seconds_of(sheet, step);
        if (left < 0 || i + 1 == tag->step_count) {
            return step->frame;
        }
    }
    return SHEET_ELSEWHERE;
}

static void advance(Exhibit *exhibit) {
    const Grid *grid = exhibit->self;
    for (uint32_t i = 0; i < grid->sheet->tags.count; i++) {
        show_frame(grid, frame_at(grid->sheet, &grid->sheet->tags.items[i], exhibit->seconds),
                   &exhibit->nodes.items[EXHIBIT_FIRST_NODE + i]);
    }
}

// Its source's edges, what trimming kept of it, and its pivot.
static void outline_frame(const Grid *grid, const SheetFrame *frame, Vec2 centre,
                          const StageParts *parts) {
    const CatalogRegion *region = &frame->region;
    const float scale = scale_of(grid, frame);
    const Vec2 size = {(float)region->full_width, (float)region->full_height};
    const Transform to_scene = {
        {scale, 0}, {0, -scale}, {centre.x - scale * size.x / 2, centre.y + scale * size.y / 2}};
    const Transform to_pixels = transform_multiply(parts->canvas->views[SPACE_SCENE], to_scene);
    marks_box(parts, to_pixels, (Box){0, 0, size.x, size.y}, MARKS_BLUE);
    marks_box(parts, to_pixels,
              (Box){(float)region->left, (float)region->top, (float)(region->left + region->width),
                    (float)(region->top + region->height)},
              MARKS_GREEN);
    marks_cross(
        parts, transform_point(to_pixels, (Vec2){frame->pivot_x * size.x, frame->pivot_y * size.y}),
        MARKS_ORANGE);
}

static void annotate(const Exhibit *exhibit, const StageParts *parts) {
    const Grid *grid = exhibit->self;
    const Sheet *sheet = grid->sheet;
    const Transform view = parts->canvas->views[SPACE_SCENE];
    const float room = (grid->room + GAP / 2.0F) * view.x_axis.x;
    for (uint32_t cell = 0; cell < cell_count(sheet); cell++) {
        const Vec2 centre = cell_centre(grid, cell);
        const SheetFrame *frame =
            cell < sheet->tags.count ? NULL : &sheet->frames.items[cell - sheet->tags.count];
        if (frame && exhibit->shows_shapes) {
            outline_frame(grid, frame, centre, parts);
        }
        if (room >= LABEL_PIXELS_MIN) {
            marks_label(parts,
                        transform_point(view, (Vec2){centre.x, centre.y - grid->room / 2 - 2}),
                        room, frame ? frame->name : sheet->tags.items[cell].name,
                        frame ? MARKS_WHITE : MARKS_ORANGE);
        }
    }
}

const ExhibitKind EXHIBIT_SHEET = {.help = "Drag or arrows: pan  ·  C: edges and pivots",
                                   .read = read_sheet,
                                   .destroy = destroy,
                                   .mount = mount,
                                   .advance = advance,
                                   .annotate = annotate};
