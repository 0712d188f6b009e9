// The part of swarm.h that turns particles into quads, a brood at a time.
#include "client/draw/swarm.h"

#include "client/draw/course.h"

static const float PLAIN_SIDE = 4;

// One frame of the flip-book, at scale 1.
typedef struct {
    const Frame *frame;
    Box box;
    Lanes across; // The corners of its first piece, in the order of a Quad...
    Lanes up;
    SDL_FPoint texels[4]; // ...and their texture coordinates.
} Stamp;

// A sequence, as its first value and a sum of ramps: that needs no search.
typedef struct {
    uint32_t count;
    float ends[EMITTER_KEYFRAMES_MAX];
    float steepness[EMITTER_KEYFRAMES_MAX];
    float rises[EMITTER_KEYFRAMES_MAX][3];
    float first[3];
} Ramps;

// What all of a swarm's particles have in common, worked out once a frame.
typedef struct {
    const Emitter *emitter;
    Stamp stamps[EMITTER_FRAMES_MAX];
    uint32_t stamp_count;
    Vec2 half; // Of the largest frame.
    Piece white;
    Frame plain;
    Ramps scale;
    Ramps alpha;
    Ramps color;
    Transform to_pixels;
    float node_alpha;
    Blend blend;
} Brush;

// Where a brood's particles are, in pixels, and how they look.
typedef struct {
    Lanes x_axis[2];
    Lanes y_axis[2];
    Lanes origin[2];
    LaneMask colors; // Each is the bytes of an SDL_Color.
    LaneMask stamps;
} Poses;

static void choose_frames(Brush *brush, Canvas *canvas) {
    const Emitter *emitter = brush->emitter;
    brush->plain = (Frame){&brush->white, 1, PLAIN_SIDE, PLAIN_SIDE};
    brush->stamp_count = SDL_max(emitter->frames.count, 1);
    brush->half = (Vec2){0, 0};
    for (uint32_t i = 0; i < brush->stamp_count; i++) {
        const Frame *frame = emitter->frames.count
                                 ? canvas_frame(canvas, emitter->frames.textures[i])
                                 : &brush->plain;
        const Vec2 half = {(emitter->size[0] > 0 ? emitter->size[0] : frame->width) / 2,
                           (emitter->size[1] > 0 ? emitter->size[1] : frame->height) / 2};
        brush->stamps[i].frame = frame;
        brush->stamps[i].box = (Box){-half.x, -half.y, half.x, half.y};
        brush->half = (Vec2){batch_most(brush->half.x, half.x), batch_most(brush->half.y, half.y)};
    }
}

static void cut_stamp(Stamp *stamp) {
    if (stamp->frame->piece_count == 1) {
        const Piece *piece = stamp->frame->pieces;
        const Box place = piece->place, source = piece->source;
        stamp->across =
            ((Lanes){place.left, place.right, place.right, place.left} * 2 - 1) * stamp->box.right;
        stamp->up =
            ((Lanes){place.bottom, place.bottom, place.top, place.top} * 2 - 1) * stamp->box.top;
        stamp->texels[0] = (SDL_FPoint){source.left, source.bottom};
        stamp->texels[1] = page_bottom_right(piece);
        stamp->texels[2] = (SDL_FPoint){source.right, source.top};
        stamp->texels[3] = page_top_left(piece);
    }
}

static void cut_ramps(const EmitterSequence *sequence, float otherwise, Ramps *out) {
    out->count = sequence->count ? sequence->count - 1 : 0;
    for (int part = 0; part < 3; part++) {
        out->first[part] = sequence->count ? sequence->values[0][part] : otherwise;
    }
    for (uint32_t i = 0; i < out->count; i++) {
        out->ends[i] = sequence->times[i + 1];
        out->steepness[i] = 1 / batch_most(sequence->times[i + 1] - sequence->times[i], 1e-12F);
        for (int part = 0; part < 3; part++) {
            out->rises[i][part] = sequence->values[i + 1][part] - sequence->values[i][part];
        }
    }
}

static void finish_brush(Brush *brush, Canvas *canvas) {
    brush->white = page_white(canvas->batch.page);
    for (uint32_t i = 0; i < brush->stamp_count; i++) {
        cut_stamp(&brush->stamps[i]);
    }
    cut_ramps(&brush->emitter->scale_sequence, 1, &brush->scale);
    cut_ramps(&brush->emitter->alpha_sequence, 1, &brush->alpha);
    cut_ramps(&brush->emitter->color_sequence, 0, &brush->color);
}

// How far from its birthplace any part of a particle can get.
static float reach(const Swarm *swarm, float radius, float node_scale) {
    const Emitter *emitter = &swarm->emitter;
    const float life = emitter_longest_life(emitter);
    float swell = emitter->scale_sequence.count ? 0 : 1;
    for (uint32_t i = 0; i < emitter->scale_sequence.count; i++) {
        swell = batch_most(swell, emitter->scale_sequence.values[i][0]);
    }
    const float scale = batch_most(emitter->scale.value + emitter->scale.range / 2,
                                   emitter->end_scale.value + emitter->end_scale.range / 2) +
                        batch_most(emitter->scale.speed, 0) * life;
    const float speed = fabsf(emitter->speed) + emitter->speed_range / 2;
    const float pull =
        batch_most(fabsf(emitter->acceleration[0]) + emitter->acceleration_range[0] / 2,
                   fabsf(emitter->acceleration[1]) + emitter->acceleration_range[1] / 2);
    const float coast = emitter->damping * life > 1 ? 1 / emitter->damping : life;
    const float detour = swarm->has_courses ? course_reach(emitter) : 0;
    return (radius * scale * swell + speed * coast + detour) * node_scale +
           pull * life * batch_least(life / 2, coast);
}

static bool is_in_sight(const Swarm *swarm, const Batch *batch, const Brush *brush) {
    const Birthplaces *a = &swarm->birthplaces[0], *b = &swarm->birthplaces[1];
    const float more = reach(swarm, vec2_length(brush->half), batch_most(a->scale, b->scale));
    const Quad quad =
        batch_quad(&brush->to_pixels, (Box){batch_least(a->box.left, b->box.left) - more,
                                            batch_least(a->box.bottom, b->box.bottom) - more,
                                            batch_most(a->box.right, b->box.right) + more,
                                            batch_most(a->box.top, b->box.top) + more});
    return batch_sees(batch, batch_bounds(&quad));
}

static inline Lanes ramp_part(const Ramps *ramps, uint32_t index, Lanes lived) {
    return lanes_within((lived - ramps->ends[index]) * ramps->steepness[index] + 1, 0, 1);
}

static inline Lanes factor_at(const Ramps *ramps, Lanes lived) {
    Lanes value = lanes_of(ramps->first[0]);
    for (uint32_t i = 0; i < ramps->count; i++) {
        value += ramp_part(ramps, i, lived) * ramps->rises[i][0];
    }
    return value;
}

static inline void position_at(const Brood *brood, float damping, Lanes age, Lanes out[2]) {
    Lanes coast = age, fall = age * age * 0.5F;
    if (damping > 0) {
        const Lanes decay = age * damping;
        const Lanes left = {expf(-decay[0]), expf(-decay[1]), expf(-decay[2]), expf(-decay[3])};
        const Lanes exact = (1 - left) / damping;
        // Early on, the subtractions would lose every digit, and the first order is enough.
        const LaneMask is_late = decay > 0.02F;
        coast = lanes_choose(is_late, exact, coast * (1 - decay / 2));
        fall = lanes_choose(is_late, (age - exact) / damping, fall * (1 - decay / 3));
    }
    for (int i = 0; i < 2; i++) {
        out[i] = brood->position[i] + brood->velocity[i] * coast + brood->acceleration[i] * fall;
    }
}

static inline void place_brood(const Brush *brush, const Brood *brood, Lanes age, Lanes scale,
                               Poses *out) {
    Lanes cosine, sine, position[2];
    lanes_rough_rotation(brood->rotation + brood->rotation_speed * age, &cosine, &sine);
    position_at(brood, brush->emitter->damping, age, position);
    cosine *= scale;
    sine *= scale;
    const Transform *view = &brush->to_pixels;
    out->x_axis[0] = cosine * view->x_axis.x + sine * view->y_axis.x;
    out->x_axis[1] = cosine * view->x_axis.y + sine * view->y_axis.y;
    out->y_axis[0] = cosine * view->y_axis.x - sine * view->x_axis.x;
    out->y_axis[1] = cosine * view->y_axis.y - sine * view->x_axis.y;
    out->origin[0] = position[0] * view->x_axis.x + position[1] * view->y_axis.x + view->origin.x;
    out->origin[1] = position[0] * view->x_axis.y + position[1] * view->y_axis.y + view->origin.y;
}

static inline LaneMask color_byte(Lanes level, int index) {
    typedef uint32_t Bits __attribute__((vector_size(sizeof(LaneMask))));
    const int shift = 8 * (SDL_BYTEORDER == SDL_LIL_ENDIAN ? index : 3 - index);
    return (LaneMask)((Bits)lanes_truncate(lanes_within(level, 0, 1) * 255 + 0.5F) << shift);
}

static inline LaneMask colors_at(const Brush *brush, const Brood *brood, Lanes age, Lanes lived,
                                 Lanes alpha) {
    const Emitter *emitter = brush->emitter;
    Lanes color[3];
    for (int i = 0; i < 3; i++) {
        color[i] = brood->color[i] + age * emitter->color_speed[i] + brush->color.first[i];
    }
    for (uint32_t ramp = 0; ramp < brush->color.count; ramp++) {
        const Lanes part = ramp_part(&brush->color, ramp, lived);
        for (int i = 0; i < 3; i++) {
            color[i] += part * brush->color.rises[ramp][i];
        }
    }
    const Lanes amount = lanes_within(brood->color_blend + age * emitter->color_blend.speed, 0, 1);
    LaneMask bytes = color_byte(alpha, 3);
    for (int i = 0; i < 3; i++) {
        bytes |= color_byte(1 + (lanes_within(color[i], 0, 1) - 1) * amount, i);
    }
    return bytes;
}

static inline LaneMask stamps_at(const Brush *brush, Lanes age, Lanes lived) {
    const float count = (float)brush->stamp_count, frame_time = brush->emitter->frame_time;
    if (brush->stamp_count == 1) {
        return (LaneMask){0};
    }
    if (frame_time > 0) {
        return lanes_truncate(lanes_within(age / frame_time, 0, 1e9F)) % (int32_t)count;
    }
    return lanes_truncate(lanes_within(lived * count, 0, count - 1));
}

static inline void draw_particle(Batch *batch, const Brush *brush, const Poses *poses, int lane,
                                 bool is_near) {
    const Stamp *stamp = &brush->stamps[poses->stamps[lane]];
    const int32_t bytes = poses->colors[lane];
    SDL_Color color;
    memcpy(&color, &bytes, sizeof color);
    const Transform pose = {{poses->x_axis[0][lane], poses->x_axis[1][lane]},
                            {poses->y_axis[0][lane], poses->y_axis[1][lane]},
                            {poses->origin[0][lane], poses->origin[1][lane]}};
    if (!is_near || stamp->frame->piece_count != 1) {
        batch_frame(batch, stamp->frame, &(Transform){pose.x_axis, pose.y_axis, pose.origin},
                    stamp->box, (Paint){color, brush->blend});
        return;
    }
    const Lanes x = stamp->across * pose.x_axis.x + stamp->up * pose.y_axis.x + pose.origin.x;
    const Lanes y = stamp->across * pose.x_axis.y + stamp->up * pose.y_axis.y + pose.origin.y;
    SDL_Vertex *out = batch_take(batch, stamp->frame->pieces->page, brush->blend);
    for (int i = 0; i < 4; i++) {
        out[i] = (SDL_Vertex){{x[i], y[i]}, color, stamp->texels[i]};
    }
}

// Returns which of its particles live.
static inline LaneMask draw_brood(Batch *batch, const Brush *brush, const Brood *brood,
                                  double time) {
    const Emitter *emitter = brush->emitter;
    const Lanes since = swarm_ages(brood, time);
    const LaneMask lives = since < brood->life;
    const Lanes age = lanes_choose(lives, since, lanes_of(0));
    const Lanes lived = age / lanes_most(brood->life, lanes_of(1e-12F));
    const Lanes scale = (brood->scale + age * emitter->scale.speed) *
                        factor_at(&brush->scale, lived) * brood->node_scale;
    const Lanes alpha = lanes_within(brood->alpha + age * emitter->alpha.speed, 0, 1) *
                        factor_at(&brush->alpha, lived) * brood->node_alpha * brush->node_alpha;
    Poses poses;
    place_brood(brush, brood, age, scale, &poses);
    LaneMask shown = lives & (scale > 0) & (alpha > 0), is_near = shown;
    for (int i = 0; i < 2; i++) {
        const Lanes half = lanes_magnitude(poses.x_axis[i]) * brush->half.x +
                           lanes_magnitude(poses.y_axis[i]) * brush->half.y;
        shown &= (poses.origin[i] + half > 0) &
                 (poses.origin[i] - half < (i ? batch->size.y : batch->size.x));
        is_near &= half < (float)BATCH_GUARD / 2;
    }
    if (lanes_any(shown)) {
        poses.colors = colors_at(brush, brood, age, lived, alpha);
        poses.stamps = stamps_at(brush, age, lived);
        for (int lane = 0; lane < LANES; lane++) {
            if (shown[lane]) {
                draw_particle(batch, brush, &poses, lane, is_near[lane] != 0);
            }
        }
    }
    return lives;
}

SwarmWork swarm_draw(Swarm *swarm, Canvas *canvas, const Transform *to_pixels, double time,
                     float alpha, Blend blend) {
    Brush brush; // Too large to clear for each emitter that is out of sight.
    brush.emitter = &swarm->emitter;
    brush.to_pixels = *to_pixels;
    brush.node_alpha = alpha;
    brush.blend = blend;
    choose_frames(&brush, canvas);
    if (!is_in_sight(swarm, &canvas->batch, &brush)) {
        return (SwarmWork){.alive = swarm_most_alive(swarm, time)};
    }
    finish_brush(&brush, canvas);
    const uint32_t made = swarm_catch_up(swarm, time);
    const uint32_t brood_count =
        swarm->count ? (swarm->oldest % LANES + swarm->count + LANES - 1) / LANES : 0;
    LaneMask alive = {0};
    Brood followed;
    for (uint32_t i = 0, at = swarm->oldest / LANES; i < brood_count; i++) {
        const Brood *brood = &swarm->ring[at];
        if (swarm->has_courses) {
            course_follow(course_of(swarm, at), &swarm->ring[at], &swarm->emitter, time, &followed);
            brood = &followed;
        }
        alive -= draw_brood(&canvas->batch, &brush, brood, time);
        at = at + 1 < swarm->capacity / LANES ? at + 1 : 0;
    }
    return (SwarmWork){(uint32_t)(alive[0] + alive[1] + alive[2] + alive[3]), made + swarm->count};
}
