#include "client/draw/particles.h"

#include "shared/base/hash.h"
#include "shared/node/burst.h"

// A clock that is put right goes back less than this; a match that is wound back starts afresh.
static const double REWIND_SECONDS = 0.5;

// A swarm, and its ties to the scene. When a node goes, what was last seen of it stays.
typedef struct Source {
    Swarm swarm;
    uint64_t declaration; // Its hash.
    uint32_t node;        // Ids, which are zero once the node has gone...
    uint32_t target;
    uint32_t node_index; // ...and where each last was in the picture.
    uint32_t target_index;
    uint32_t teleports;
    bool emits;    // It is its node's present emitter.
    bool is_burst; // It has no node, and runs its course from one place.
    bool hidden;
    Space space;
    Transform target_world;
    float z;
    float alpha;
    Blend blend;
} Source;

static uint32_t id_of(const Placed *placed) {
    return placed->node->appearance.words[WORD_ID];
}

static void free_rings(Particles *particles, uint32_t first) {
    for (uint32_t i = first; i < particles->sources.count; i++) {
        particles->reserved -= particles->sources.items[i].swarm.capacity;
        free(particles->sources.items[i].swarm.ring);
    }
    particles->sources.count = first;
}

void particles_free(Particles *particles) {
    free_rings(particles, 0);
    array_free(&particles->sources);
    id_map_free(&particles->by_node);
    reader_free_unpacker(&particles->unpacker);
    *particles = (Particles){0};
}

// Brings forward the finished source with the least room that is enough.
static bool reuse_spare(Particles *particles, uint32_t room) {
    Source *sources = particles->sources.items;
    const uint32_t first = particles->active;
    uint32_t best = first, least = UINT32_MAX;
    for (uint32_t i = first; i < particles->sources.count && least > room; i++) {
        if (sources[i].swarm.capacity >= room && sources[i].swarm.capacity < least) {
            best = i;
            least = sources[i].swarm.capacity;
        }
    }
    if (best != first) {
        Brood *ring = sources[best].swarm.ring;
        sources[best].swarm.ring = sources[first].swarm.ring;
        sources[best].swarm.capacity = sources[first].swarm.capacity;
        sources[first].swarm.ring = ring;
        sources[first].swarm.capacity = least;
    }
    return least != UINT32_MAX;
}

// Gives the first finished source room for this many particles. False at a limit.
static bool make_room(Particles *particles, uint32_t room) {
    const uint32_t index = particles->active;
    if (reuse_spare(particles, room)) {
        return true;
    }
    if (particles->reserved + room > PARTICLES_MAX) {
        free_rings(particles, index);
    }
    if (particles->reserved + room > PARTICLES_MAX || index == PARTICLES_SWARMS_MAX ||
        (index == particles->sources.count && !array_push(&particles->sources, (Source){0}))) {
        return false;
    }
    Swarm *swarm = &particles->sources.items[index].swarm;
    Brood *ring = realloc(swarm->ring, swarm_bytes(room));
    if (!ring) {
        return false;
    }
    particles->reserved += room - swarm->capacity;
    swarm->ring = ring;
    swarm->capacity = room;
    return true;
}

// A new active source, which holds only the emitter. NULL at a limit.
static Source *add_source(Particles *particles, Canvas *canvas, const Emitter *emitter) {
    if (!make_room(particles, swarm_room(emitter))) {
        canvas_warn(canvas, "some emitters are not drawn: the limits are %d, with %d particles",
                    PARTICLES_SWARMS_MAX, PARTICLES_MAX);
        return NULL;
    }
    Source *source = &particles->sources.items[particles->active++];
    *source = (Source){.swarm = {.emitter = *emitter,
                                 .ring = source->swarm.ring,
                                 .capacity = source->swarm.capacity},
                       .target_world = TRANSFORM_IDENTITY,
                       .alpha = 1};
    return source;
}

static void aim(Source *source, const Layout *layout, uint32_t index) {
    const Placed *target = &layout->placed.items[index];
    source->target = id_of(target);
    source->target_index = index;
    source->target_world = target->world;
}

static uint32_t target_index_of(const Emitter *emitter, Layout *layout, uint32_t index) {
    const Placed *placed = &layout->placed.items[index];
    uint32_t found = placed->root;
    if (emitter->target.kind == TARGET_SELF) {
        found = index;
    } else if (emitter->target.kind == TARGET_PARENT && placed->node->parent < index) {
        found = placed->node->parent;
    } else if (emitter->target.kind == TARGET_NODE) {
        layout_find(layout, emitter->target.node, &found);
    }
    return found;
}

static Nozzle nozzle_of(const Source *source, const Placed *placed, double time) {
    if (source->target == source->node) {
        return (Nozzle){time, TRANSFORM_IDENTITY, 1};
    }
    Transform from_world;
    transform_invert(source->target_world, &from_world);
    return (Nozzle){time, transform_multiply(from_world, placed->world), placed->alpha};
}

// An endless emitter that replaces another keeps its rhythm, however often that happens.
static void take_over(Source *source, const Source *before) {
    Swarm *swarm = &source->swarm;
    if (swarm->emitter.total == 0 && swarm->emitter.birth_rate > 0) {
        swarm->last_birth = before->swarm.last_birth;
        swarm->start =
            fmax(swarm->start, swarm->last_birth + 1 / (double)swarm->emitter.birth_rate);
    }
    if (source->target == before->target && source->teleports == before->teleports) {
        swarm->path[0] = before->swarm.path[before->swarm.path_count - 1];
    }
}

// Makes sure that a node's present emitter has a source.
static void adopt(Particles *particles, Canvas *canvas, Layout *layout, uint32_t index,
                  uint32_t tick_rate) {
    const Placed *placed = &layout->placed.items[index];
    const Blob *blob = placed->node->appearance.declared[DECLARED_EMITTER];
    uint32_t before = 0;
    const bool replaces = id_map_get(&particles->by_node, id_of(placed), &before);
    if (replaces && particles->sources.items[before].declaration == blob->hash) {
        return;
    }
    Emitter emitter;
    if (!emitter_decode_with(&particles->unpacker, blob, &emitter)) {
        canvas_warn(canvas, "the server sent an emitter that cannot be read");
        emitter = (Emitter){0};
    }
    Source *source = add_source(particles, canvas, &emitter);
    if (!source) {
        return;
    }
    source->declaration = blob->hash;
    source->node = id_of(placed);
    source->node_index = index;
    source->teleports = placed->teleports;
    source->emits = id_map_put(&particles->by_node, source->node, particles->active - 1);
    aim(source, layout, target_index_of(&emitter, layout, index));
    const Nozzle nozzle = nozzle_of(source, placed, particles->time);
    swarm_start(&source->swarm, hash_add(blob->hash, source->node),
                (double)emitter.start_tick / tick_rate, &nozzle);
    if (replaces) {
        particles->sources.items[before].emits = false;
        take_over(source, &particles->sources.items[before]);
    }
}

// How far this client has moved a node from where the server has it, as an edge of the screen may.
static Vec2 shift_of(const Layout *layout, uint32_t index) {
    Vec2 point = {0, 0};
    for (uint32_t at = index, below = UINT32_MAX; at < below;) {
        const PictureNode *node = layout->placed.items[at].node;
        const float *numbers = node->appearance.numbers;
        const Transform local = transform_from_parts(
            (Vec2){numbers[NUMBER_X], numbers[NUMBER_Y]}, numbers[NUMBER_ROTATION],
            (Vec2){numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]});
        point = transform_point(local, point);
        below = at;
        at = node->parent;
    }
    return vec2_subtract(layout->placed.items[index].world.origin, point);
}

static void begin_burst(Particles *particles, Canvas *canvas, Layout *layout, const Event *event,
                        uint64_t seed, double start) {
    Burst burst;
    Error error;
    if (burst_decode(&particles->unpacker, event->payload,
                     emitter_shelf_lookup(canvas->art->emitters), &burst, &error) != STATUS_OK) {
        canvas_warn(canvas, "a burst is not drawn: %s", error.message);
        return;
    }
    Source *source = add_source(particles, canvas, &burst.emitter);
    if (!source) {
        return;
    }
    source->is_burst = true;
    source->space = event->place == EVENT_ON_SCREEN ? SPACE_SCREEN : SPACE_SCENE;
    source->z = burst.emitter.z;
    source->blend = burst.emitter.blend < BLEND_COUNT ? (Blend)burst.emitter.blend : BLEND_ALPHA;
    Transform world = transform_from_parts(event->position, burst.rotation, burst.scale);
    uint32_t index = 0;
    if (event->node && layout_find(layout, event->node, &index)) {
        world.origin = vec2_add(world.origin, shift_of(layout, index));
        aim(source, layout, target_index_of(&burst.emitter, layout, index));
    } else if (burst.emitter.target.kind == TARGET_NODE &&
               layout_find(layout, burst.emitter.target.node, &index)) {
        aim(source, layout, index);
    }
    Transform from_world;
    transform_invert(source->target_world, &from_world);
    swarm_start(&source->swarm, seed, start,
                &(Nozzle){start, transform_multiply(from_world, world), 1});
}

static uint64_t seed_of(const Event *event) {
    const uint64_t seed = hash_add(hash_add(event->payload->hash, event->tick), event->node);
    return hash_add_bytes(seed, &event->position, sizeof event->position);
}

static bool is_burst(const Event *event) {
    return event->kind == EVENT_BURST && event->payload;
}

static void begin_bursts(Particles *particles, Canvas *canvas, Layout *layout,
                         const Picture *picture) {
    uint64_t all = hash_add_bytes(0, &picture->tick, sizeof picture->tick);
    for (uint32_t i = 0; i < picture->event_count; i++) {
        all = is_burst(&picture->events[i]) ? hash_add(all, seed_of(&picture->events[i])) : all;
    }
    if (all == particles->last_bursts) {
        return;
    }
    particles->last_bursts = all;
    uint64_t last_seed = 0, repeats = 0; // Twins must not hide each other.
    for (uint32_t i = 0; i < picture->event_count; i++) {
        const Event *event = &picture->events[i];
        if (is_burst(event)) {
            const uint64_t seed = seed_of(event);
            repeats = seed == last_seed ? repeats + 1 : 0;
            last_seed = seed;
            begin_burst(particles, canvas, layout, event, hash_add(seed, repeats),
                        (double)event->tick / picture->tick_rate);
        }
    }
}

static void stop_emitting(Particles *particles, Source *source) {
    if (source->emits) {
        id_map_remove(&particles->by_node, source->node);
        source->emits = false;
    }
}

static void follow(Particles *particles, Source *source, Layout *layout) {
    const Placed *target =
        source->target ? layout_find(layout, source->target, &source->target_index) : NULL;
    if (target) {
        source->target_world = target->world;
        source->space = target->space;
    } else {
        source->target = 0;
    }
    if (source->is_burst) {
        source->node_index = layout->placed.count; // Over all else that has its z.
        if (source->swarm.due < source->swarm.emitter.total) {
            swarm_move(&source->swarm, &(Nozzle){particles->time, source->swarm.path[0].place, 1},
                       false);
        }
        return;
    }
    const Placed *placed =
        source->node ? layout_find(layout, source->node, &source->node_index) : NULL;
    const Blob *blob = placed ? placed->node->appearance.declared[DECLARED_EMITTER] : NULL;
    if (!blob || blob->hash != source->declaration) {
        stop_emitting(particles, source);
    }
    if (!placed) {
        source->node = 0;
        return;
    }
    const Emitter *emitter = &source->swarm.emitter;
    source->hidden = placed->hidden;
    source->z = placed->z + emitter->z;
    source->alpha = placed == target ? placed->alpha : 1;
    source->blend = emitter->blend < BLEND_COUNT ? (Blend)emitter->blend : layout_blend(placed);
    if (source->emits) {
        const Nozzle nozzle = nozzle_of(source, placed, particles->time);
        swarm_move(&source->swarm, &nozzle, source->teleports != placed->teleports);
        source->teleports = placed->teleports;
    }
}

static bool is_finished(const Source *source, double time) {
    const Swarm *swarm = &source->swarm;
    return !source->emits && !(source->is_burst && swarm->due < swarm->emitter.total) &&
           swarm_most_alive(swarm, time) == 0;
}

// Moves finished sources to the end, and keeps the others in their order, which breaks ties.
static void retire(Particles *particles) {
    Source *sources = particles->sources.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < particles->active; i++) {
        if (is_finished(&sources[i], particles->time)) {
            continue;
        }
        if (kept < i) {
            const Source finished = sources[kept];
            sources[kept] = sources[i];
            sources[i] = finished;
            if (sources[kept].emits) {
                id_map_remove(&particles->by_node, sources[kept].node);
                sources[kept].emits = id_map_put(&particles->by_node, sources[kept].node, kept);
            }
        }
        kept++;
    }
    particles->active = kept;
}

void particles_advance(Particles *particles, Canvas *canvas, Layout *layout, const Picture *picture,
                       DrawList *list) {
    const double time = picture->tick / picture->tick_rate;
    if (time < particles->time - REWIND_SECONDS) {
        particles_free(particles);
    }
    particles->time = time;
    particles->work = (SwarmWork){0};
    for (uint32_t i = 0; i < layout->emitting.count; i++) {
        adopt(particles, canvas, layout, layout->emitting.items[i], picture->tick_rate);
    }
    begin_bursts(particles, canvas, layout, picture);
    for (uint32_t i = 0; i < particles->active; i++) {
        follow(particles, &particles->sources.items[i], layout);
    }
    retire(particles);
    for (uint32_t i = 0; i < particles->active; i++) {
        const Source *source = &particles->sources.items[i];
        if (!source->hidden && swarm_most_alive(&source->swarm, time) > 0) {
            const uint64_t key = draw_list_key(source->space, source->z, source->node_index);
            draw_list_add(list, (DrawItem){key, ITEM_SWARM, i});
        }
    }
}

void particles_draw(Particles *particles, Canvas *canvas, uint32_t index) {
    Source *source = &particles->sources.items[index];
    const Transform to_pixels =
        transform_multiply(canvas->views[source->space], source->target_world);
    const SwarmWork work = swarm_draw(&source->swarm, canvas, &to_pixels, particles->time,
                                      source->alpha, source->blend);
    particles->work.alive += work.alive;
    particles->work.steps += work.steps;
}

uint32_t particles_owner(const Particles *particles, uint32_t index) {
    const Source *source = &particles->sources.items[index];
    if (source->node) {
        return source->node_index;
    }
    return source->target ? source->target_index : PICTURE_NO_PARENT;
}
