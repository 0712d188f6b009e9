#include "shared/node/figure.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [kind, fill, stroke, stroke width, join, cap, width, height, corner radius,
// [x, y, ...]]. A reader ignores whatever follows.

typedef enum {
    KEY_CIRCLE,
    KEY_ELLIPSE,
    KEY_RECT,
    KEY_POLYGON,
    KEY_LINE,
    KEY_PATH, // The last of those that give the outline.
    KEY_CLOSED,
    KEY_CORNER_RADIUS,
    KEY_FILL,
    KEY_FILL_ALPHA,
    KEY_STROKE,
    KEY_STROKE_ALPHA,
    KEY_STROKE_WIDTH,
    KEY_JOIN,
    KEY_CAP,
    KEY_COUNT,
} Key;

static const char *const KEY_NAMES[KEY_COUNT] = {
    "circle", "ellipse",      "rect",          "polygon", "line",
    "path",   "closed",       "corner_radius", "fill",    "fill_alpha",
    "stroke", "stroke_alpha", "stroke_width",  "join",    "cap"};
static const char *const JOIN_NAMES[STROKE_JOINS] = {"miter", "round", "bevel"};
static const char *const CAP_NAMES[STROKE_CAPS] = {"butt", "round", "square"};

#define EXTENT_MAX 1e6F

// A description as far as it has been read.
typedef struct {
    Figure figure;
    Vec2 points[FIGURE_POINTS_MAX];
    uint32_t given; // A bit for each key.
    float fill_alpha;
    float stroke_alpha;
    bool closed;
} Draft;

static bool has(const Draft *draft, Key key) {
    return draft->given >> key & 1;
}

FigureBox figure_box(const Figure *figure) {
    if (!figure_has_points(figure)) {
        return (FigureBox){figure->size, {0.5F, 0.5F}};
    }
    Vec2 low = figure->points[0], high = low;
    for (uint32_t i = 1; i < figure->point_count; i++) {
        const Vec2 point = figure->points[i];
        low = (Vec2){point.x < low.x ? point.x : low.x, point.y < low.y ? point.y : low.y};
        high = (Vec2){point.x > high.x ? point.x : high.x, point.y > high.y ? point.y : high.y};
    }
    const float margin = figure->kind == FIGURE_PATH ? figure->stroke_width / 2 : 0;
    const Vec2 size = {high.x - low.x + 2 * margin, high.y - low.y + 2 * margin};
    return (FigureBox){size,
                       {size.x > 0 ? (margin - low.x) / size.x : 0.5F,
                        size.y > 0 ? (margin - low.y) / size.y : 0.5F}};
}

static Status read_within(const msgpack_object *value, uint32_t count, float lowest, float highest,
                          float *out, Error *error) {
    const Status status = described_numbers(value, count, out, error);
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        if (out[i] < lowest || out[i] > highest) {
            return error_set(error, STATUS_INVALID, "%g is out of range; use %g to %.0f",
                             (double)out[i], (double)lowest, (double)highest);
        }
    }
    return status;
}

static Status read_size(const msgpack_object *value, Key key, Figure *out, Error *error) {
    float size[2] = {0};
    const Status status =
        read_within(value, key == KEY_CIRCLE ? 1 : 2, 0, EXTENT_MAX / 2, size, error);
    out->kind = key == KEY_RECT ? FIGURE_RECT : FIGURE_ELLIPSE;
    out->size = key == KEY_CIRCLE ? (Vec2){2 * size[0], 2 * size[0]} : (Vec2){size[0], size[1]};
    return status;
}

static Status read_points(const msgpack_object *value, Key key, Draft *draft, Error *error) {
    const uint32_t fewest = key == KEY_POLYGON ? 3 : 2;
    uint32_t count = 4;
    if (key != KEY_LINE && (!described_is_list(value, &count) || count % 2 != 0 ||
                            count < 2 * fewest || count > 2 * FIGURE_POINTS_MAX)) {
        return error_set(error, STATUS_INVALID, "give %u to %d points, as { x1, y1, x2, y2, ... }",
                         fewest, FIGURE_POINTS_MAX);
    }
    float numbers[2 * FIGURE_POINTS_MAX] = {0};
    const Status status = read_within(value, count, -EXTENT_MAX, EXTENT_MAX, numbers, error);
    memcpy(draft->points, numbers, sizeof numbers);
    draft->figure.kind = key == KEY_POLYGON ? FIGURE_POLYGON : FIGURE_PATH;
    draft->figure.point_count = count / 2;
    return status;
}

static Status read_color(const msgpack_object *value, uint32_t *out, Error *error) {
    if (value->type == MSGPACK_OBJECT_BOOLEAN) {
        *out = value->via.boolean ? UINT32_MAX : 0;
        return STATUS_OK;
    }
    float levels[3] = {0};
    const Status status = described_color(value, levels, error);
    *out = 0xFF;
    for (int i = 0; i < 3; i++) {
        *out |= (uint32_t)lroundf(levels[i] * 255) << (24 - 8 * i);
    }
    return status;
}

static Status read_value(const msgpack_object *value, Key key, Draft *draft, Error *error) {
    Figure *figure = &draft->figure;
    uint32_t choice = 0;
    Status status = STATUS_OK;
    switch (key) {
    case KEY_CIRCLE:
    case KEY_ELLIPSE:
    case KEY_RECT:
        return read_size(value, key, figure, error);
    case KEY_CLOSED:
        draft->closed = value->type == MSGPACK_OBJECT_BOOLEAN && value->via.boolean;
        return value->type == MSGPACK_OBJECT_BOOLEAN
                   ? STATUS_OK
                   : error_set(error, STATUS_INVALID, "give true or false");
    case KEY_CORNER_RADIUS:
        return read_within(value, 1, 0, EXTENT_MAX, &figure->corner_radius, error);
    case KEY_FILL:
        return read_color(value, &figure->fill, error);
    case KEY_STROKE:
        return read_color(value, &figure->stroke, error);
    case KEY_FILL_ALPHA:
        return read_within(value, 1, 0, 1, &draft->fill_alpha, error);
    case KEY_STROKE_ALPHA:
        return read_within(value, 1, 0, 1, &draft->stroke_alpha, error);
    case KEY_STROKE_WIDTH:
        return read_within(value, 1, 0, EXTENT_MAX, &figure->stroke_width, error);
    case KEY_JOIN:
        status = described_choice(value, "join", JOIN_NAMES, STROKE_JOINS, &choice, error);
        figure->join = (StrokeJoin)choice;
        return status;
    case KEY_CAP:
        status = described_choice(value, "cap", CAP_NAMES, STROKE_CAPS, &choice, error);
        figure->cap = (StrokeCap)choice;
        return status;
    default:
        return read_points(value, key, draft, error);
    }
}

static Status read_entries(const msgpack_object *table, Draft *draft, Error *error) {
    const uint32_t count = table->type == MSGPACK_OBJECT_MAP ? table->via.map.size : 0;
    for (uint32_t i = 0; i < count; i++) {
        const msgpack_object_kv *entry = &table->via.map.ptr[i];
        uint32_t key = 0;
        Status status = described_choice(&entry->key, "key", KEY_NAMES, KEY_COUNT, &key, error);
        if (status != STATUS_OK) {
            return status;
        }
        status = read_value(&entry->val, (Key)key, draft, error);
        if (status != STATUS_OK) {
            return error_prefix(error, status, "%s: ", KEY_NAMES[key]);
        }
        draft->given |= 1U << key;
    }
    return STATUS_OK;
}

static const char *find_conflict(const Draft *draft) {
    const uint32_t outlines = draft->given & ((2U << KEY_PATH) - 1);
    if (outlines == 0 || (outlines & (outlines - 1)) != 0) {
        return "give one of circle, ellipse, rect, polygon, line and path, as in { circle = 20 }";
    }
    if (has(draft, KEY_CORNER_RADIUS) && !has(draft, KEY_RECT)) {
        return "only a rect has a corner_radius; join = \"round\" rounds the corners of a stroke";
    }
    if (has(draft, KEY_CLOSED) && !has(draft, KEY_PATH)) {
        return "only a path can be closed; leave `closed` out";
    }
    if (draft->figure.kind == FIGURE_PATH && !draft->closed && draft->figure.fill) {
        return "a line or an open path has no fill; colour it with `stroke`, or close the path";
    }
    return NULL;
}

static uint32_t with_alpha(uint32_t color, float alpha) {
    return color ? (color & ~0xFFU) | (uint32_t)lroundf(alpha * 255) : 0;
}

// What a maker leaves out is whatever makes the keys that they did give show.
static void settle(Draft *draft) {
    Figure *figure = &draft->figure;
    const bool implies_stroke =
        figure->kind == FIGURE_PATH || has(draft, KEY_STROKE_WIDTH) || has(draft, KEY_STROKE_ALPHA);
    if (!has(draft, KEY_STROKE) && implies_stroke) {
        figure->stroke = UINT32_MAX;
    }
    if (!has(draft, KEY_FILL) && (!figure->stroke || has(draft, KEY_FILL_ALPHA))) {
        figure->fill = UINT32_MAX;
    }
    figure->kind = draft->closed ? FIGURE_POLYGON : figure->kind;
    figure->fill = with_alpha(figure->fill, draft->fill_alpha);
    figure->stroke = with_alpha(figure->stroke, draft->stroke_alpha);
    figure->points = draft->points;
}

static Status encode(const Figure *figure, Blob **out, Error *error) {
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 10);
    writer_uint(&writer, figure->kind);
    writer_uint(&writer, figure->fill);
    writer_uint(&writer, figure->stroke);
    writer_number(&writer, figure->stroke_width);
    writer_uint(&writer, figure->join);
    writer_uint(&writer, figure->cap);
    writer_number(&writer, figure->size.x);
    writer_number(&writer, figure->size.y);
    writer_number(&writer, figure->corner_radius);
    writer_array(&writer, 2 * (size_t)figure->point_count);
    for (uint32_t i = 0; i < figure->point_count; i++) {
        writer_number(&writer, figure->points[i].x);
        writer_number(&writer, figure->points[i].y);
    }
    return described_seal(&writer, out, error);
}

Status figure_declare(const Description *description, Blob **out, Error *error) {
    *out = NULL;
    Unpacker unpacker = {0};
    const msgpack_object *table = NULL;
    Draft draft = {.figure = {.stroke_width = 1}, .fill_alpha = 1, .stroke_alpha = 1};
    Status status = described_open(description, &unpacker, &table, error);
    if (status == STATUS_OK) {
        status = read_entries(table, &draft, error);
    }
    reader_free_unpacker(&unpacker);
    if (status == STATUS_OK && find_conflict(&draft)) {
        status = error_set(error, STATUS_INVALID, "%s", find_conflict(&draft));
    }
    if (status == STATUS_OK) {
        settle(&draft);
        status = encode(&draft.figure, out, error);
    }
    return status == STATUS_OK ? status : error_prefix(error, status, "shape: ");
}

bool figure_decode(const Blob *blob, Vec2 points[FIGURE_POINTS_MAX], Figure *out) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    *out = (Figure){.kind = (FigureKind)reader_int(&reader, 0, FIGURE_KINDS - 1), .points = points};
    out->fill = reader_uint32(&reader);
    out->stroke = reader_uint32(&reader);
    out->stroke_width = reader_within(&reader, 0, EXTENT_MAX);
    out->join = (StrokeJoin)reader_int(&reader, 0, STROKE_JOINS - 1);
    out->cap = (StrokeCap)reader_int(&reader, 0, STROKE_CAPS - 1);
    out->size.x = reader_within(&reader, 0, EXTENT_MAX);
    out->size.y = reader_within(&reader, 0, EXTENT_MAX);
    out->corner_radius = reader_within(&reader, 0, EXTENT_MAX);
    Reader numbers = reader_array(&reader);
    for (; numbers.left > 0 && out->point_count < FIGURE_POINTS_MAX; out->point_count++) {
        points[out->point_count].x = reader_within(&numbers, -EXTENT_MAX, EXTENT_MAX);
        points[out->point_count].y = reader_within(&numbers, -EXTENT_MAX, EXTENT_MAX);
    }
    reader_free_unpacker(&unpacker);
    return !failed && numbers.left == 0 && (!figure_has_points(out) || out->point_count >= 2);
}
