#include "shared/physics/joint_encoding.h"

#include <inttypes.h>

#include "shared/base/hash.h"
#include "shared/physics/joint_set.h"
#include "shared/physics/save_parts.h"

#define ANCHOR_MAX 1e15f // Past any that a body can be given, however far it has flown.

static const struct {
    size_t offset;
    float limit;
} NUMBERS[] = {
    {offsetof(Joint, anchors[JOINT_A].x), ANCHOR_MAX},
    {offsetof(Joint, anchors[JOINT_A].y), ANCHOR_MAX},
    {offsetof(Joint, anchors[JOINT_B].x), ANCHOR_MAX},
    {offsetof(Joint, anchors[JOINT_B].y), ANCHOR_MAX},
    {offsetof(Joint, axis.x), 1.01f},
    {offsetof(Joint, axis.y), 1.01f},
    {offsetof(Joint, rest_angle), ANCHOR_MAX},
    {offsetof(Joint, settings.motor_speed), INFINITY},
    {offsetof(Joint, settings.motor_strength), INFINITY},
    {offsetof(Joint, settings.length), INFINITY},
    {offsetof(Joint, settings.frequency), INFINITY},
    {offsetof(Joint, settings.damping), INFINITY},
    {offsetof(Joint, loads[LOAD_FIRST]), JOINT_LOAD_MAX},
    {offsetof(Joint, loads[LOAD_SECOND]), JOINT_LOAD_MAX},
    {offsetof(Joint, loads[LOAD_MAIN]), JOINT_LOAD_MAX},
    {offsetof(Joint, loads[LOAD_LOWER]), JOINT_LOAD_MAX},
    {offsetof(Joint, loads[LOAD_UPPER]), JOINT_LOAD_MAX},
    {offsetof(Joint, force.x), JOINT_LOAD_MAX},
    {offsetof(Joint, force.y), JOINT_LOAD_MAX},
    {offsetof(Joint, torque), JOINT_LOAD_MAX},
};

enum { LEADING_VALUES = 8 };

static float number_of(const Joint *joint, size_t index) {
    float value;
    memcpy(&value, (const char *)joint + NUMBERS[index].offset, sizeof value);
    return value;
}

static void write_limit(Writer *writer, float limit) {
    if (isinf(limit)) {
        writer_nil(writer);
    } else {
        writer_number(writer, limit);
    }
}

static void write_joint(const World *world, const Joint *joint, Writer *writer) {
    writer_array(writer, LEADING_VALUES + COUNT_OF(NUMBERS));
    writer_uint(writer, joint->id);
    writer_uint(writer, joint->kind);
    writer_uint(writer, joint_body(world, joint->bodies[JOINT_A])->owner);
    if (joint->bodies[JOINT_B]) {
        writer_uint(writer, joint_body(world, joint->bodies[JOINT_B])->owner);
    } else {
        writer_nil(writer);
    }
    writer_bool(writer, joint->settings.collide);
    writer_bool(writer, joint->settings.has_motor);
    write_limit(writer, joint->settings.min);
    write_limit(writer, joint->settings.max);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        writer_number(writer, number_of(joint, i));
    }
}

void joint_encoding_write(const World *world, Writer *writer) {
    const JointSet *set = world->joints;
    if (!set || set->last_id == 0) {
        writer_nil(writer);
        return;
    }
    writer_array(writer, 2);
    writer_uint(writer, set->last_id);
    writer_array(writer, set->count);
    for (uint32_t i = 0; i < set->all.count; i++) {
        if (!set->all.items[i].removed) {
            write_joint(world, &set->all.items[i], writer);
        }
    }
}

static bool read_values(const World *world, Reader *values, Joint *joint) {
    bool sound = values->left == LEADING_VALUES + COUNT_OF(NUMBERS);
    joint->id = reader_uint32(values);
    joint->kind = (JointKind)reader_int(values, 0, JOINT_KIND_COUNT - 1);
    for (int end = 0; end < JOINT_ENDS; end++) {
        uint32_t slot = 0;
        if (!(end == JOINT_B && reader_skip_nil(values)) && save_read_owner(world, values, &slot)) {
            joint->bodies[end] = slot + 1;
        }
    }
    joint->settings.collide = reader_bool(values);
    joint->settings.has_motor = reader_bool(values);
    joint->settings.min = reader_skip_nil(values) ? -INFINITY : reader_float(values);
    joint->settings.max = reader_skip_nil(values) ? INFINITY : reader_float(values);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        const float value = reader_float(values);
        sound &= fabsf(value) <= NUMBERS[i].limit;
        memcpy((char *)joint + NUMBERS[i].offset, &value, sizeof value);
    }
    return sound && !*values->failed && joint->bodies[JOINT_A] != joint->bodies[JOINT_B];
}

static Status read_joints(World *world, Reader *reader, Error *error) {
    Reader whole = reader_array(reader);
    const JointId last_id = (JointId)reader_int(&whole, 1, UINT32_MAX);
    Reader list = reader_array(&whole);
    if (*reader->failed || whole.left > 0) {
        return error_set(error, STATUS_INVALID, "the list of joints is damaged");
    }
    for (uint32_t number = 1; list.left > 0; number++) {
        Reader values = reader_array(&list);
        Joint joint = {0};
        if (!read_values(world, &values, &joint) || joint.id <= world->joints->last_id ||
            joint.id > last_id) {
            return error_set(error, STATUS_INVALID, "joint %" PRIu32 " is damaged", number);
        }
        Status status = joint_check_settings(joint.kind, &joint.settings, error);
        if (status == STATUS_OK) {
            status = joint_set_insert(world, &joint, error);
        }
        if (status != STATUS_OK) {
            return error_prefix(error, status, "joint %" PRIu32 ": ", number);
        }
    }
    world->joints->last_id = last_id;
    return STATUS_OK;
}

Status joint_encoding_read(World *world, Reader *reader, Error *error) {
    if (reader_skip_nil(reader)) {
        return STATUS_OK;
    }
    return joint_set_open(world) ? read_joints(world, reader, error)
                                 : error_set(error, STATUS_NO_MEMORY, "no memory for the joints");
}

// Adding zero makes both zeros one.
static uint64_t add_float(uint64_t hash, float value) {
    const float plain = value + 0.0f;
    uint32_t bits;
    memcpy(&bits, &plain, sizeof bits);
    return hash_add(hash, bits);
}

static uint64_t add_joint(uint64_t hash, const World *world, const Joint *joint) {
    hash = hash_add(hash, (uint64_t)joint->id << 32 | (uint64_t)joint->kind << 2 |
                              (uint64_t)joint->settings.collide << 1 | joint->settings.has_motor);
    hash = hash_add(hash, (uint64_t)joint_body(world, joint->bodies[JOINT_A])->owner << 32 |
                              joint_body(world, joint->bodies[JOINT_B])->owner);
    hash = add_float(add_float(hash, joint->settings.min), joint->settings.max);
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        hash = add_float(hash, number_of(joint, i));
    }
    return hash;
}

uint64_t joint_encoding_hash(const World *world, uint64_t hash) {
    const JointSet *set = world->joints;
    if (!set || set->last_id == 0) {
        return hash;
    }
    for (uint32_t i = 0; i < set->all.count; i++) {
        if (!set->all.items[i].removed) {
            hash = add_joint(hash, world, &set->all.items[i]);
        }
    }
    return hash_add(hash, set->last_id);
}
