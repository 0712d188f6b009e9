// The part of swarm.h that turns particles into quads.
#include "client/draw/swarm.h"

static const float PLAIN_SIDE = 4;

// What all of a swarm's particles have in common, worked out once a frame.
typedef struct {
    const Emitter *emitter;
    const Frame *frames[EMITTER_FRAMES_MAX];
    Box boxes[EMITTER_FRAMES_MAX];
    uint32_t frame_count;
    Piece white;
    Frame plain;
    Transform to_pixels;
    float alpha;
    Blend blend;
} Brush;

// Returns how far from its centre a particle at scale 1 can reach.
static float choose_frames(Brush *brush, Canvas *canvas) {
    const Emitter *emitter = brush->emitter;
    brush->white = page_white(canvas->batch.page);
    brush->plain = (Frame){&brush->white, 1, PLAIN_SIDE, PLAIN_SIDE};
    brush->frame_count = SDL_max(emitter->frames.count, 1);
    float radius = 0;
    for (uint32_t i = 0; i < brush->frame_count; i++) {
        const Frame *frame = emitter->frames.count
                                 ? canvas_frame(canvas, emitter->frames.textures[i])
                                 : &brush->plain;
        const Vec2 half = {(emitter->size[0] > 0 ? emitter->size[0] : frame->width) / 2,
                           (emitter->size[1] > 0 ? emitter->size[1] : frame->height) / 2};
        brush->frames[i] = frame;
        brush->boxes[i] = (Box){-half.x, -half.y, half.x, half.y};
        radius = batch_most(radius, vec2_length(half));
    }
    return radius;
}

// How far from its birthplace any part of a particle can get.
static float reach(const Emitter *emitter, float radius, float node_scale) {
    const float life = emitter_longest_life(emitter);
    float swell = emitter->scale_sequence.count ? 0 : 1;
    for (uint32_t i = 0; i < emitter->scale_sequence.count; i++) {
        swell = batch_most(swell, emitter->scale_sequence.values[i][0]);
    }
    const float scale = emitter->scale.value + emitter->scale.range / 2 +
                        batch_most(emitter->scale.speed, 0) * life;
    const float speed = fabsf(emitter->speed) + emitter->speed_range / 2;
    const float pull = batch_most(fabsf(emitter->acceleration[0]) + emitter->acceleration_range[0],
                                  fabsf(emitter->acceleration[1]) + emitter->acceleration_range[1]);
    return (radius * scale * swell + speed * life) * node_scale + pull * life * life / 2;
}

static bool is_in_sight(const Swarm *swarm, const Batch *batch, const Brush *brush, float radius) {
    for (size_t i = 0; i < COUNT_OF(swarm->birthplaces); i++) {
        const Box box = swarm->birthplaces[i].box;
        const float more = reach(&swarm->emitter, radius, swarm->birthplaces[i].scale);
        const Quad quad = batch_quad(&brush->to_pixels, (Box){box.left - more, box.bottom - more,
                                                              box.right + more, box.top + more});
        if (box.left <= box.right && batch_sees(batch, batch_bounds(&quad))) {
            return true;
        }
    }
    return false;
}

// A moment of a sequence: `part` of the way from one keyframe's values to the next's.
typedef struct {
    const float *from;
    const float *to;
    float part;
} Span;

static inline Span span_at(const EmitterSequence *sequence, float time) {
    uint32_t next = 0;
    while (next < sequence->count && sequence->times[next] <= time) {
        next++;
    }
    if (next == 0 || next == sequence->count) {
        const float *held = sequence->values[next ? next - 1 : 0];
        return (Span){held, held, 0};
    }
    const float start = sequence->times[next - 1];
    return (Span){sequence->values[next - 1], sequence->values[next],
                  (time - start) / (sequence->times[next] - start)};
}

static inline float span_value(Span span, int index) {
    return span.from[index] + (span.to[index] - span.from[index]) * span.part;
}

static inline float factor_at(const EmitterSequence *sequence, float time) {
    return sequence->count ? span_value(span_at(sequence, time), 0) : 1;
}

static inline Vec2 position_at(const Particle *particle, float damping, float age) {
    float coast = age, fall = age * age / 2;
    const float decay = damping * age;
    if (decay > 0.02F) {
        coast = (1 - expf(-decay)) / damping;
        fall = (age - coast) / damping;
    } else { // The same to first order, where the subtractions above would lose every digit.
        coast *= 1 - decay / 2;
        fall *= 1 - decay / 3;
    }
    return vec2_add_scaled(vec2_add_scaled(particle->position, particle->velocity, coast),
                           particle->acceleration, fall);
}

static inline SDL_Color color_at(const Particle *particle, const Emitter *emitter, float age,
                                 float lived, float alpha) {
    float color[3];
    for (int i = 0; i < 3; i++) {
        color[i] = particle->color[i] + emitter->color_speed[i] * age;
    }
    if (emitter->color_sequence.count) {
        const Span span = span_at(&emitter->color_sequence, lived);
        for (int i = 0; i < 3; i++) {
            color[i] += span_value(span, i);
        }
    }
    return batch_tint(color, particle->color_blend + emitter->color_blend.speed * age, alpha);
}

static inline uint32_t frame_at(const Brush *brush, float age, float lived) {
    if (brush->frame_count == 1) {
        return 0;
    }
    const float frame_time = brush->emitter->frame_time;
    if (frame_time > 0) {
        return (uint32_t)batch_least(age / frame_time, 1e9F) % brush->frame_count;
    }
    return SDL_min((uint32_t)(lived * (float)brush->frame_count), brush->frame_count - 1);
}

// Within 0.001, which no eye can tell, and with no branch for random angles to defeat.
static inline Rotation rough_rotation(float radians) {
    const float turns =
        batch_least(batch_most(radians * (float)(0.5 / ELEMENTARY_PI), -1e6F), 1e6F);
    const float half =
        (turns - (float)(int32_t)(turns + copysignf(0.5F, turns))) * (float)ELEMENTARY_PI;
    const float squared = half * half;
    const float sine = half * (1 + squared * (-0.16605F + squared * 0.00761F));
    const float cosine = 1 + squared * (-0.49994F + squared * (0.04151F - squared * 0.001276F));
    return (Rotation){1 - 2 * sine * sine, 2 * sine * cosine};
}

static inline void draw_particle(Batch *batch, const Brush *brush, const Particle *particle,
                                 float age) {
    const Emitter *emitter = brush->emitter;
    const float lived = age / particle->life;
    const float scale = (particle->scale + emitter->scale.speed * age) *
                        factor_at(&emitter->scale_sequence, lived) * particle->node_scale;
    const float alpha = batch_unit(particle->alpha + emitter->alpha.speed * age) *
                        factor_at(&emitter->alpha_sequence, lived) * particle->node_alpha *
                        brush->alpha;
    if (!(scale > 0 && alpha > 0)) {
        return;
    }
    const Rotation turn = rough_rotation(particle->rotation + particle->rotation_speed * age);
    const Vec2 across = {turn.cosine * scale, turn.sine * scale};
    const Transform to_pixels = transform_multiply(
        brush->to_pixels,
        (Transform){across, vec2_left(across), position_at(particle, emitter->damping, age)});
    const uint32_t frame = frame_at(brush, age, lived);
    batch_frame(batch, brush->frames[frame], &to_pixels, brush->boxes[frame],
                (Paint){color_at(particle, emitter, age, lived, alpha), brush->blend});
}

uint32_t swarm_draw(const Swarm *swarm, Canvas *canvas, const Transform *to_pixels, double time,
                    float alpha, Blend blend) {
    Brush brush = {
        .emitter = &swarm->emitter, .to_pixels = *to_pixels, .alpha = alpha, .blend = blend};
    if (!is_in_sight(swarm, &canvas->batch, &brush, choose_frames(&brush, canvas))) {
        return swarm->count;
    }
    uint32_t alive = 0;
    for (uint32_t i = 0, slot = swarm->oldest; i < swarm->count; i++) {
        const Particle *particle = &swarm->ring[slot];
        slot = slot + 1 < swarm->capacity ? slot + 1 : 0;
        // Rounding can put a birth a hair after the moment that brought it about.
        const float age = batch_most((float)(time - particle->birth), 0);
        if (age < particle->life) {
            draw_particle(&canvas->batch, &brush, particle, age);
            alive++;
        }
    }
    return alive;
}
