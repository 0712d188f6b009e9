// Box2D in metres, which its tolerances assume, with the iterations that its manual suggests.
#include <box2d/box2d.h>

#include <vector>

#include "tests/bench/physics/engine.h"

namespace {

constexpr double METRE = 32;

struct Space {
    b2World world{b2Vec2(0, 0)};
    std::vector<b2Body *> bodies;
};

b2Vec2 in_metres(double x, double y) {
    return {static_cast<float>(x / METRE), static_cast<float>(y / METRE)};
}

b2Body *add(Space &space, const Layout &layout, const Thing &thing, const b2Shape &shape) {
    b2BodyDef options;
    options.type = thing.dynamic ? b2_dynamicBody : b2_staticBody;
    options.position = in_metres(thing.start.x, thing.start.y);
    options.linearVelocity = in_metres(thing.start.vx, thing.start.vy);
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.friction = static_cast<float>(layout.friction);
    fixture.restitution = static_cast<float>(layout.restitution);
    b2Body *body = space.world.CreateBody(&options);
    body->CreateFixture(&fixture);
    return body;
}

void *create(const Layout *layout) {
    auto *space = new Space;
    space->world.SetGravity(in_metres(0, layout->gravity));
    space->world.SetAllowSleeping(false);
    for (int i = 0; i < layout->wall_count; i++) {
        b2EdgeShape wall;
        wall.SetTwoSided(in_metres(layout_corner_x(layout, i), layout_corner_y(layout, i)),
                         in_metres(layout_corner_x(layout, i + 1), layout_corner_y(layout, i + 1)));
        add(*space, *layout, Thing{}, wall);
    }
    for (uint32_t i = 0; i < layout->count; i++) {
        const Thing &thing = layout->things[i];
        b2CircleShape disc;
        disc.m_radius = static_cast<float>(thing.radius / METRE);
        b2PolygonShape square;
        square.SetAsBox(disc.m_radius, disc.m_radius);
        space->bodies.push_back(thing.round ? add(*space, *layout, thing, disc)
                                            : add(*space, *layout, thing, square));
    }
    return space;
}

void step(void *world) {
    static_cast<Space *>(world)->world.Step(1.0F / 60, 8, 3);
}

Motion motion(const void *world, uint32_t thing) {
    const b2Body *body = static_cast<const Space *>(world)->bodies[thing];
    const b2Vec2 position = body->GetPosition();
    const b2Vec2 velocity = body->GetLinearVelocity();
    return {position.x * METRE, position.y * METRE, body->GetAngle(),
            velocity.x * METRE, velocity.y * METRE, body->GetAngularVelocity()};
}

void destroy(void *world) {
    delete static_cast<Space *>(world);
}

} // namespace

const Engine ENGINE_BOX2D = {"box2d", create, step, motion, destroy};
