// A world's joints as one msgpack value: nil if it never had any, or else [last id, joints], where
// each joint, in order of id, is
//
//   [id, kind, owner of a, owner of b or nil, collide, has motor, min or nil, max or nil,
//    numbers...]
//
// The numbers are the two anchors and the axis, each x then y; the rest angle; the motor's speed
// and strength; length, frequency and damping; the five loads; the force; and the torque.
#pragma once

#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/physics/world.h"

void joint_encoding_write(const World *world, Writer *writer);
// For world_decode, once the world has its bodies.
MUST_USE Status joint_encoding_read(World *world, Reader *reader, Error *error);
uint64_t joint_encoding_hash(const World *world, uint64_t hash); // Adds the same state to `hash`.
