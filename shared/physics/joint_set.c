#include "shared/physics/joint_set.h"

#include "shared/physics/roster.h"

bool joint_set_open(World *world) {
    if (!world->joints) {
        world->joints = calloc(1, sizeof *world->joints);
    }
    return world->joints != NULL;
}

void joint_set_destroy(JointSet *set) {
    if (set) {
        array_free(&set->all);
        array_free(&set->lists);
        free(set);
    }
}

size_t joint_set_bytes(const JointSet *set) {
    return set ? sizeof *set + set->all.capacity * sizeof(Joint) +
                     set->lists.capacity * sizeof(JointList)
               : 0;
}

Joint *joint_set_find(const World *world, JointId id) {
    const JointSet *set = world->joints;
    for (uint32_t low = 0, high = set ? set->all.count : 0; low < high;) {
        const uint32_t middle = (low + high) / 2;
        Joint *joint = &set->all.items[middle];
        if (joint->id == id) {
            return joint->removed ? NULL : joint;
        }
        if (joint->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

static void append(JointSet *set, Joint joint) {
    for (int end = 0; end < JOINT_ENDS && joint.bodies[end]; end++) {
        JointList *list = &set->lists.items[joint.bodies[end] - 1];
        joint.next[end] = list->first;
        list->first = set->all.count + 1;
    }
    set->all.items[set->all.count++] = joint;
}

void joint_set_tidy(JointSet *set) {
    const uint32_t count = set->all.count;
    if (count == set->count) {
        return;
    }
    for (const Joint *joint = set->all.items; joint < set->all.items + count; joint++) {
        for (int end = 0; end < JOINT_ENDS && joint->bodies[end]; end++) {
            set->lists.items[joint->bodies[end] - 1].first = 0;
        }
    }
    set->all.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!set->all.items[i].removed) {
            append(set, set->all.items[i]);
        }
    }
}

Status joint_set_insert(World *world, const Joint *joint, Error *error) {
    if (!joint_set_open(world) || !array_reserve(&world->joints->lists, world->bodies.count) ||
        !array_reserve(&world->joints->all, (size_t)world->joints->all.count + 1)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for another joint");
    }
    JointSet *set = world->joints;
    if (set->count == WORLD_JOINTS_MAX) {
        return error_set(error, STATUS_FULL, "the world already has %d joints; remove some",
                         WORLD_JOINTS_MAX);
    }
    for (int end = 0; end < JOINT_ENDS && joint->bodies[end]; end++) {
        if (set->lists.items[joint->bodies[end] - 1].count == BODY_JOINTS_MAX) {
            return error_set(error, STATUS_FULL,
                             "%c already has %d joints; remove some, or join to the world instead",
                             'a' + end, BODY_JOINTS_MAX);
        }
    }
    if (set->all.count > 2 * set->count) {
        joint_set_tidy(set);
    }
    for (int end = 0; end < JOINT_ENDS && joint->bodies[end]; end++) {
        set->lists.items[joint->bodies[end] - 1].count++;
        body_at(world, joint->bodies[end])->flags |= BODY_JOINTED;
    }
    append(set, *joint);
    set->count++;
    set->last_id = joint->id;
    return STATUS_OK;
}

void joint_set_wake(World *world, const Joint *joint) {
    for (int end = 0; end < JOINT_ENDS && joint->bodies[end]; end++) {
        Body *body = body_at(world, joint->bodies[end]);
        if (body->flags & BODY_DYNAMIC) {
            roster_wake(world, body);
        }
    }
}

void joint_set_remove(World *world, Joint *joint) {
    JointSet *set = world->joints;
    joint_set_wake(world, joint);
    joint->removed = true;
    set->count--;
    for (int end = 0; end < JOINT_ENDS && joint->bodies[end]; end++) {
        JointList *list = &set->lists.items[joint->bodies[end] - 1];
        if (--list->count == 0) {
            list->first = 0;
            body_at(world, joint->bodies[end])->flags &= ~(uint32_t)BODY_JOINTED;
        }
    }
}

void joint_set_remove_body(World *world, BodyId id) {
    const JointSet *set = world->joints;
    for (Joint *joint = joint_set_first(set, id); joint; joint = joint_set_next(set, joint, id)) {
        if (!joint->removed) {
            joint_set_remove(world, joint);
        }
    }
}

bool joint_set_forbids_contact(const World *world, const Body *one, const Body *other) {
    const JointSet *set = world->joints;
    const BodyId ids[] = {(BodyId)(one - world->bodies.items) + 1,
                          (BodyId)(other - world->bodies.items) + 1};
    const bool shorter = set->lists.items[ids[1] - 1].count < set->lists.items[ids[0] - 1].count;
    const BodyId id = ids[shorter];
    for (Joint *joint = joint_set_first(set, id); joint; joint = joint_set_next(set, joint, id)) {
        if (!joint->removed && !joint->settings.collide &&
            joint_partner(joint, id) == ids[!shorter]) {
            return true;
        }
    }
    return false;
}
