// One saved body. Its pieces are saved as they were cut, so that a better way of cutting shapes
// cannot change a match that is under way.
#include "shared/physics/ground.h"
#include "shared/physics/one_way.h"
#include "shared/physics/roster.h"
#include "shared/physics/save_parts.h"

// Forces add up, and a speed that was limited may have been rounded up.
#define SPEED_MAX (1.0001f * WORLD_SPEED_MAX)
#define FORCE_SUM_MAX 1e34f
#define CORNER_MAX (2 * SHAPE_COORDINATE_MAX)

static Status refuse_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for the saved bodies");
}

static void write_geometry(const World *world, const Body *body, Writer *writer) {
    const Piece *first = &world->geometry.pieces.items[body->first_piece];
    const Piece *last = &first[body->piece_count - 1];
    const uint32_t point_count = last->first_point + last->point_count - first->first_point;
    writer_array(writer, 2 * (size_t)point_count);
    for (uint32_t i = 0; i < point_count; i++) {
        save_write_vector(writer, world->geometry.points.items[first->first_point + i]);
    }
    writer_array(writer, body->piece_count);
    for (const Piece *piece = first; piece <= last; piece++) {
        writer_array(writer, 7);
        writer_uint(writer, piece->kind);
        writer_uint(writer, piece->first_point - first->first_point);
        writer_uint(writer, piece->point_count);
        save_write_vector(writer, piece->center);
        save_write_vector(writer, piece->half);
    }
}

static bool has_unit_normals(const Vec2 *points, uint32_t count) {
    for (uint32_t i = count / 2; i < count; i++) {
        if (vec2_dot(points[i], points[i]) > 1.01f) {
            return false;
        }
    }
    return true;
}

static bool is_sound(const Piece *piece, const Vec2 *points) {
    const uint32_t count = piece->point_count;
    if (piece->kind == PIECE_POLYGON) {
        return count >= 6 && count % 2 == 0 && has_unit_normals(points, count);
    }
    if (piece->kind == PIECE_EDGE) {
        return count == 4 && (points[1].x != points[2].x || points[1].y != points[2].y);
    }
    return count == 0 && lesser(piece->half.x, piece->half.y) >= SHAPE_SIZE_MIN / 2;
}

// A body's pieces use its points in order, from the first to the last.
static Status read_geometry(Geometry *geometry, Reader *record, Error *error) {
    Reader points = reader_array(record);
    Reader pieces = reader_array(record);
    const uint32_t base = geometry->points.count;
    const uint32_t point_count = points.left / 2;
    if (!array_reserve(&geometry->points, (size_t)base + point_count) ||
        !array_reserve(&geometry->pieces, (size_t)geometry->pieces.count + pieces.left)) {
        return refuse_memory(error);
    }
    while (points.left > 1) {
        geometry->points.items[geometry->points.count++] = save_read_vector(&points, CORNER_MAX);
    }
    *record->failed |= pieces.left == 0;
    uint32_t start = 0;
    uint32_t end = 0;
    while (pieces.left > 0 && !*record->failed) {
        Reader values = reader_array(&pieces);
        Piece piece = {.kind = (uint16_t)reader_int(&values, 0, PIECE_EDGE)};
        start = (uint32_t)reader_int(&values, start, end);
        piece.first_point = base + start;
        piece.point_count = (uint16_t)reader_int(&values, 0, 2 * SHAPE_PIECE_CORNERS_MAX);
        piece.center = save_read_vector(&values, CORNER_MAX);
        piece.half = save_read_vector(&values, SHAPE_COORDINATE_MAX);
        *record->failed |= start + piece.point_count < end;
        end = start + piece.point_count;
        *record->failed |=
            end > point_count || !is_sound(&piece, geometry->points.items + piece.first_point);
        geometry->pieces.items[geometry->pieces.count++] = piece;
    }
    *record->failed |= end != point_count;
    return STATUS_OK;
}

static void write_settings(const Body *body, Writer *writer) {
    writer_array(writer, 11);
    writer_number(writer, one_way_get(body).x);
    writer_number(writer, one_way_get(body).y);
    writer_number(writer, body->density);
    writer_number(writer, body->friction);
    writer_number(writer, body->restitution);
    writer_number(writer, body->linear_damping);
    writer_number(writer, body->angular_damping);
    if (isinf(body->max_speed)) {
        writer_nil(writer);
    } else {
        writer_number(writer, body->max_speed);
    }
    writer_uint(writer, body->category);
    writer_uint(writer, body->collides);
    writer_uint(writer, body->contacts);
}

static void read_settings(Body *body, Reader values, CategoryMap *categories) {
    const float one_way_x = reader_within(&values, -1, 1);
    one_way_set(body, (Vec2){one_way_x, reader_within(&values, -1, 1)});
    body->density = reader_float(&values);
    body->friction = reader_float(&values);
    body->restitution = reader_float(&values);
    body->linear_damping = reader_float(&values);
    body->angular_damping = reader_float(&values);
    body->max_speed = reader_skip_nil(&values) ? INFINITY : reader_float(&values);
    body->category = category_map_apply(categories, reader_uint32(&values));
    body->collides = category_map_apply(categories, reader_uint32(&values));
    body->contacts = category_map_apply(categories, reader_uint32(&values));
}

static void write_request(const World *world, const Body *body, Writer *writer) {
    if (!body->request) {
        writer_nil(writer);
        return;
    }
    const Request *request = &world->requests.items[body->request - 1];
    writer_array(writer, 6);
    save_write_vector(writer, request->force);
    writer_number(writer, request->torque);
    save_write_vector(writer, request->position);
    writer_number(writer, request->angle);
}

static Status read_request(World *world, Body *body, Reader *record, Error *error) {
    if (reader_skip_nil(record)) {
        *record->failed |= (body->flags & (BODY_CARRIED | BODY_TURNED)) != 0;
        return STATUS_OK;
    }
    Reader values = reader_array(record);
    Request request = {.force = save_read_vector(&values, FORCE_SUM_MAX)};
    request.torque = reader_within(&values, -FORCE_SUM_MAX, FORCE_SUM_MAX);
    request.position = save_read_vector(&values, WORLD_POSITION_MAX);
    request.angle = reader_within(&values, -WORLD_POSITION_MAX, WORLD_POSITION_MAX);
    if (!array_push(&world->requests, request)) {
        return refuse_memory(error);
    }
    body->request = world->requests.count;
    body->flags |= BODY_REQUESTED;
    return STATUS_OK;
}

void save_write_body(const World *world, const Body *body, Writer *writer) {
    writer_array(writer, 12);
    writer_uint(writer, body->owner);
    writer_uint(writer, body->flags & BODY_STATE_FLAGS);
    save_write_vector(writer, body->position);
    writer_number(writer, body->angle);
    save_write_vector(writer, body->velocity);
    writer_number(writer, body->spin);
    write_settings(body, writer);
    write_request(world, body, writer);
    if (body->flags & BODY_TERRAIN) {
        writer_nil(writer);
        ground_write(ground_of(world, body), writer);
    } else {
        write_geometry(world, body, writer);
    }
}

// Puts a body that has been read into the world, if the world could have made it.
static Status admit(World *world, const Body *saved, uint32_t first_piece, bool *failed,
                    Error *error) {
    if (!roster_reserve(&world->roster) || !body_reserve_slot(world)) {
        return refuse_memory(error);
    }
    world->bodies.items[world->bodies.count++] = *saved;
    const BodyId id = ++world->body_count;
    Body *body = body_at(world, id);
    if (!(body->flags & BODY_TERRAIN)) {
        body_adopt_pieces(world, body, first_piece);
    }
    roster_enroll(world, body);
    const BodySettings settings = world_body_settings(world, id);
    const bool has_mass = body->area >= SHAPE_SIZE_MIN * SHAPE_SIZE_MIN / 2 && body->gyration > 0;
    *failed |= world_set_settings(world, id, &settings, error) != STATUS_OK ||
               ((body->flags ^ saved->flags) & (BODY_DYNAMIC | BODY_HAS_EDGE)) ||
               !(has_mass || body->flags & BODY_HAS_EDGE);
    body->flags = saved->flags | (body->flags & BODY_SIMPLE);
    one_way_set(body, settings.one_way);
    return STATUS_OK;
}

Status save_read_body(World *world, Reader *reader, CategoryMap *categories, Error *error) {
    Reader record = reader_array(reader);
    const int64_t previous = world->body_count ? body_at(world, world->body_count)->owner : 0;
    Body body = {.owner = (uint32_t)reader_int(&record, previous + 1, UINT32_MAX)};
    body.flags = reader_uint32(&record);
    *reader->failed |= (body.flags & ~(uint32_t)BODY_STATE_FLAGS) != 0;
    body.position = save_read_vector(&record, SAVE_POSE_MAX);
    body.angle = reader_within(&record, -SAVE_POSE_MAX, SAVE_POSE_MAX);
    body.velocity = save_read_vector(&record, SPEED_MAX);
    body.spin = reader_within(&record, -WORLD_SPIN_MAX, WORLD_SPIN_MAX);
    read_settings(&body, reader_array(&record), categories);
    const uint32_t first_piece = world->geometry.pieces.count;
    Status status = read_request(world, &body, &record, error);
    if (status == STATUS_OK) {
        status = reader_skip_nil(&record) ? ground_read(world, &body, &record, error)
                                          : read_geometry(&world->geometry, &record, error);
    }
    if (status != STATUS_OK || *reader->failed) {
        return status;
    }
    return admit(world, &body, first_piece, reader->failed, error);
}
