// The steered nodes of a save, in order of id.
#include "server/sim/save_parts.h"
#include "server/sim/steering_state.h"

static void write_vector(Writer *writer, Vec2 vector) {
    writer_number(writer, vector.x);
    writer_number(writer, vector.y);
}

static Vec2 read_vector(Reader *reader, float limit) {
    const float x = reader_within(reader, -limit, limit);
    return (Vec2){x, reader_within(reader, -limit, limit)};
}

static void write_behaviors(Writer *writer, const Behavior *behaviors) {
    writer_array(writer, BEHAVIOR_COUNT);
    for (const Behavior *behavior = behaviors; behavior < behaviors + BEHAVIOR_COUNT; behavior++) {
        if (behavior->weight == 0) {
            writer_nil(writer);
            continue;
        }
        writer_array(writer, 8);
        writer_number(writer, behavior->weight);
        writer_number(writer, behavior->within);
        writer_uint(writer, behavior->node);
        write_vector(writer, behavior->point);
        writer_uint(writer, behavior->category);
        writer_number(writer, behavior->stop);
        writer_number(writer, behavior->turn);
    }
}

static void read_behaviors(SceneDecoder *decoder, Reader *reader, Behavior *behaviors) {
    Reader list = reader_array(reader);
    for (Behavior *behavior = behaviors; behavior < behaviors + BEHAVIOR_COUNT; behavior++) {
        if (reader_skip_nil(&list)) {
            continue;
        }
        Reader values = reader_array(&list);
        behavior->weight = reader_float(&values);
        behavior->within = reader_float(&values);
        behavior->node = (NodeId)reader_int(&values, 0, decoder->scene->last_id);
        behavior->point = read_vector(&values, NUMBER_LIMIT);
        behavior->category = category_map_apply(&decoder->categories, reader_uint32(&values));
        behavior->stop = reader_float(&values);
        behavior->turn = reader_float(&values);
    }
}

static void write_steerer(Writer *writer, const Steerer *steerer) {
    const SteeringOptions *options = &steerer->options;
    writer_array(writer, 13 + 3 * COUNT_OF(steerer->sightings));
    writer_uint(writer, steerer->id);
    writer_number(writer, options->speed);
    writer_number(writer, options->acceleration);
    writer_uint(writer, options->neighbors);
    writer_bool(writer, options->faces);
    writer_number(writer, options->art_angle);
    write_behaviors(writer, options->behaviors);
    write_vector(writer, steerer->velocity);
    write_vector(writer, steerer->course);
    writer_number(writer, steerer->bend);
    writer_uint(writer, steerer->random.state);
    for (size_t i = 0; i < COUNT_OF(steerer->sightings); i++) {
        writer_bool(writer, steerer->sightings[i].valid);
        write_vector(writer, steerer->sightings[i].position);
    }
}

// Returns its node's id, which must come after `previous`.
static NodeId read_steerer(SceneDecoder *decoder, Reader *reader, NodeId previous) {
    Scene *scene = decoder->scene;
    Reader values = reader_array(reader);
    const NodeId id = reader_uint32(&values);
    SteeringOptions options = steering_default_options(reader_float(&values));
    options.acceleration = reader_float(&values);
    options.neighbors = reader_uint32(&values);
    options.faces = reader_bool(&values);
    options.art_angle = reader_float(&values);
    read_behaviors(decoder, &values, options.behaviors);
    *reader->failed |= id <= previous || !state_find_node(scene, id);
    if (*reader->failed ||
        !save_check(decoder, reader, steering_start(scene, id, &options, &decoder->attempt))) {
        return id;
    }
    Steerer *steerer = steering_find(scene, id);
    steerer->velocity = read_vector(&values, 2 * STEERING_SPEED_MAX);
    steerer->course = read_vector(&values, 2);
    steerer->bend = reader_within(&values, -1, 1);
    steerer->random.state = reader_uint64(&values);
    for (size_t i = 0; i < COUNT_OF(steerer->sightings); i++) {
        steerer->sightings[i].valid = reader_bool(&values);
        steerer->sightings[i].position = read_vector(&values, SAVE_POSE_MAX);
    }
    return id;
}

void save_write_steering(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    (void)encoder;
    const uint32_t count = scene->steering ? scene->steering->entries.count : 0;
    uint32_t living = 0;
    for (uint32_t i = 0; i < count; i++) {
        living += node_exists(scene, scene->steering->entries.items[i].id);
    }
    writer_array(writer, living);
    for (uint32_t i = 0; i < count; i++) {
        if (node_exists(scene, scene->steering->entries.items[i].id)) {
            write_steerer(writer, scene->steering->entries.items[i].steerer);
        }
    }
}

void save_read_steering(SceneDecoder *decoder, Reader *reader) {
    Reader list = reader_array(reader);
    for (NodeId previous = 0; save_has_more(&list);) {
        previous = read_steerer(decoder, &list, previous);
    }
}
