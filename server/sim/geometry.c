#include "server/sim/geometry.h"

#include "server/sim/state.h"

typedef struct {
    Vec2 low;
    Vec2 high;
} Box;

#define BOX_EMPTY ((Box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

// A root's own fields are left out: its space is what the others are measured in.
static Transform to_parent(const Node *node) {
    if (!node->parent) {
        return TRANSFORM_IDENTITY;
    }
    return transform_from_parts(state_pair(node, NUMBER_X),
                                node->appearance.numbers[NUMBER_ROTATION],
                                state_pair(node, NUMBER_SCALE_X));
}

static Transform inverse_of(Transform transform) {
    Transform inverse;
    return transform_invert(transform, &inverse) ? inverse : (Transform){0};
}

Space geometry_space(const Node *node) {
    if (!node->parent) {
        return (Space){TRANSFORM_IDENTITY, 0, 1};
    }
    const Space outer = geometry_space(node->parent);
    const Vec2 scale = state_pair(node, NUMBER_SCALE_X);
    const float turn =
        node->appearance.numbers[NUMBER_ROTATION] + (scale.x < 0 ? (float)ELEMENTARY_PI : 0);
    return (Space){transform_multiply(outer.transform, to_parent(node)),
                   outer.rotation + outer.handedness * turn,
                   (scale.x < 0) == (scale.y < 0) ? outer.handedness : -outer.handedness};
}

// Goes no higher than the nearest common ancestor, so what lies above adds no rounding.
static Transform between(const Node *from, const Node *to) {
    Transform up = TRANSFORM_IDENTITY;
    Transform down = TRANSFORM_IDENTITY;
    while (from != to && (from->parent || to->parent)) {
        if (from->parent && from->depth >= to->depth) {
            up = transform_multiply(to_parent(from), up);
            from = from->parent;
        } else {
            REQUIRE(to->parent);
            down = transform_multiply(to_parent(to), down);
            to = to->parent;
        }
    }
    return transform_multiply(inverse_of(down), up);
}

Vec2 geometry_convert(const Scene *scene, NodeId from, Vec2 point, NodeId to) {
    return transform_point(between(state_node(scene, from), state_node(scene, to)), point);
}

static Box own_box(const Node *node) {
    const Vec2 size = state_pair(node, NUMBER_WIDTH);
    const Vec2 anchor = state_pair(node, NUMBER_ANCHOR_X);
    const Vec2 low = {-anchor.x * size.x, -anchor.y * size.y};
    return (Box){low, vec2_add(low, size)};
}

static void include_node(Box *box, const Node *node, Transform transform) {
    const Box own = own_box(node);
    const Vec2 corners[] = {own.low, {own.high.x, own.low.y}, own.high, {own.low.x, own.high.y}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const Vec2 corner = transform_point(transform, corners[i]);
        box->low.x = corner.x < box->low.x ? corner.x : box->low.x;
        box->low.y = corner.y < box->low.y ? corner.y : box->low.y;
        box->high.x = corner.x > box->high.x ? corner.x : box->high.x;
        box->high.y = corner.y > box->high.y ? corner.y : box->high.y;
    }
}

// A node with no size only groups others, so its own position does not stretch the box.
static void include_tree(Box *box, const Node *node, Transform transform) {
    const Vec2 size = state_pair(node, NUMBER_WIDTH);
    if (size.x != 0 || size.y != 0) {
        include_node(box, node, transform);
    }
    for (const Node *child = node->first_child; child; child = child->next) {
        include_tree(box, child, transform_multiply(transform, to_parent(child)));
    }
}

static Frame frame_of(Box box) {
    return (Frame){box.low.x, box.low.y, box.high.x - box.low.x, box.high.y - box.low.y};
}

static Frame frame_through(const Node *node, Transform transform) {
    Box box = BOX_EMPTY;
    include_node(&box, node, transform);
    return frame_of(box);
}

Frame geometry_frame(const Scene *scene, NodeId id) {
    const Node *node = state_node(scene, id);
    return frame_through(node, to_parent(node));
}

Frame geometry_accumulated_frame(const Scene *scene, NodeId id) {
    const Node *node = state_node(scene, id);
    Box box = BOX_EMPTY;
    include_tree(&box, node, to_parent(node));
    return box.low.x <= box.high.x ? frame_of(box) : frame_through(node, to_parent(node));
}

Frame geometry_bounds_in(const Scene *scene, NodeId id, NodeId other) {
    const Node *node = state_node(scene, id);
    return frame_through(node, between(node, state_node(scene, other)));
}

bool geometry_contains(const Scene *scene, NodeId id, Vec2 point) {
    const Node *node = state_node(scene, id);
    Transform inverse;
    if (!transform_invert(to_parent(node), &inverse)) {
        return false;
    }
    const Vec2 local = transform_point(inverse, point);
    const Box box = own_box(node);
    return local.x >= box.low.x && local.x <= box.high.x && local.y >= box.low.y &&
           local.y <= box.high.y;
}

// False if scales have multiplied its rectangle beyond what floats can measure.
static bool subject_of(const Node *node, QuerySubject *out) {
    *out = (QuerySubject){.body = node->body};
    if (node->body) {
        return true;
    }
    const Transform transform = geometry_space(node).transform;
    const Box box = own_box(node);
    bool finite = true;
    out->area = query_box(box.low, box.high);
    for (uint32_t i = 0; i < out->area.corner_count; i++) {
        out->area.corners[i] = transform_point(transform, out->area.corners[i]);
        finite &= isfinite(vec2_length(out->area.corners[i]));
    }
    return finite;
}

Status geometry_intersects(Scene *scene, NodeId id, NodeId other, uint64_t work_limit,
                           QueryMeeting *out, Error *error) {
    const Node *first = state_node(scene, id);
    const Node *second = state_node(scene, other);
    QuerySubject a;
    QuerySubject b;
    *out = (QueryMeeting){0};
    if (first->in_screen_space != second->in_screen_space || !subject_of(first, &a) ||
        !subject_of(second, &b)) {
        return STATUS_OK;
    }
    return query_meeting(scene->world, &a, &b, work_limit, out, error);
}
