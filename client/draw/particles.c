#include "client/draw/particles.h"

#include "client/draw/swarm.h"
#include "shared/base/hash.h"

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
    bool emits;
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
    *particles = (Particles){0};
}

// The first finished source, with room for this many particles. NULL at a limit.
static Source *make_room(Particles *particles, uint32_t room) {
    const uint32_t index = particles->active;
    const bool has_spare = index < particles->sources.count;
    if (has_spare && particles->sources.items[index].swarm.capacity >= room) {
        return &particles->sources.items[index];
    }
    if (particles->reserved + room > PARTICLES_MAX) {
        free_rings(particles, index);
    }
    if (particles->reserved + room > PARTICLES_MAX || index == PARTICLES_SWARMS_MAX ||
        (index == particles->sources.count && !array_push(&particles->sources, (Source){0}))) {
        return NULL;
    }
    Swarm *swarm = &particles->sources.items[index].swarm;
    Particle *ring = realloc(swarm->ring, room * sizeof *ring);
    if (!ring) {
        return NULL;
    }
    particles->reserved += room - swarm->capacity;
    swarm->ring = ring;
    swarm->capacity = room;
    return &particles->sources.items[index];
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
        swarm->nozzle = before->swarm.nozzle;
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
    if (!emitter_decode(blob, &emitter)) {
        canvas_warn(canvas, "the server sent an emitter that cannot be read");
        emitter = (Emitter){0};
    }
    Source *source = make_room(particles, swarm_room(&emitter));
    if (!source || !id_map_put(&particles->by_node, id_of(placed), particles->active)) {
        canvas_warn(canvas, "some emitters are not drawn: the limits are %d, with %d particles",
                    PARTICLES_SWARMS_MAX, PARTICLES_MAX);
        return;
    }
    particles->active++;
    const uint32_t target = target_index_of(&emitter, layout, index);
    *source = (Source){.swarm = {.emitter = emitter,
                                 .ring = source->swarm.ring,
                                 .capacity = source->swarm.capacity},
                       .declaration = blob->hash,
                       .node = id_of(placed),
                       .target = id_of(&layout->placed.items[target]),
                       .node_index = index,
                       .target_index = target,
                       .teleports = placed->teleports,
                       .emits = true,
                       .target_world = layout->placed.items[target].world};
    const Nozzle nozzle = nozzle_of(source, placed, particles->time);
    swarm_start(&source->swarm, hash_add(blob->hash, source->node),
                (double)emitter.start_tick / tick_rate, &nozzle);
    if (replaces) {
        particles->sources.items[before].emits = false;
        take_over(source, &particles->sources.items[before]);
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
        if (source->teleports != placed->teleports) {
            source->teleports = placed->teleports;
            source->swarm.nozzle = nozzle;
        }
        swarm_emit(&source->swarm, &nozzle);
    }
}

// Moves finished sources to the end, and keeps the others in their order, which breaks ties.
static void retire(Particles *particles) {
    Source *sources = particles->sources.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < particles->active; i++) {
        if (!sources[i].emits && sources[i].swarm.count == 0) {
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
    particles->alive = 0;
    for (uint32_t i = 0; i < picture->count; i++) {
        if (picture->nodes[i]->appearance.declared[DECLARED_EMITTER]) {
            adopt(particles, canvas, layout, i, picture->tick_rate);
        }
    }
    for (uint32_t i = 0; i < particles->active; i++) {
        follow(particles, &particles->sources.items[i], layout);
        swarm_bury(&particles->sources.items[i].swarm, time);
    }
    retire(particles);
    for (uint32_t i = 0; i < particles->active; i++) {
        const Source *source = &particles->sources.items[i];
        if (source->swarm.count > 0 && !source->hidden) {
            const uint64_t key = draw_list_key(source->space, source->z, source->node_index);
            draw_list_add(list, (DrawItem){key, ITEM_SWARM, i});
        }
    }
}

void particles_draw(Particles *particles, Canvas *canvas, uint32_t index) {
    const Source *source = &particles->sources.items[index];
    const Transform to_pixels =
        transform_multiply(canvas->views[source->space], source->target_world);
    particles->alive += swarm_draw(&source->swarm, canvas, &to_pixels, particles->time,
                                   source->alpha, source->blend);
}
