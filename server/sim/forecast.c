// The part of observe.h that looks ahead, by reading runs and bodies without playing them.
#include "server/sim/action_parts.h"
#include "server/sim/state.h"
#include "shared/physics/joint.h"

// A step that sets the field now, or will be the next to.
typedef struct {
    const Run *run;
    const Action *action;
    const double *memory;
    int64_t start;
    int64_t loop_start;
    bool loops; // It begins again as soon as it ends.
} Sighting;

// A search of the runs of one node, and what it makes of them.
typedef struct Search {
    const Scene *scene;
    const Node *node;
    FieldSet wanted;
    NumberField field;
    void (*visit)(struct Search *search, const Sighting *sighting);

    Sighting animation;
    Forecast setter; // Of the present steps with absolute targets, the one that wins.
    Forecast adder;  // The last of the present `_by` steps.
    uint32_t adder_count;
    double added_speed;
    Forecast next; // The soonest of the steps that have not begun.
} Search;

static void look(Search *search, Sighting at);

static void look_in_sequence(Search *search, Sighting at) {
    const Action *sequence = at.action;
    for (uint32_t i = action_part_at(sequence, at.run->played - at.start); i < sequence->count;
         i++) {
        const Part *part = &sequence->parts[i];
        if (part->action->fields & search->wanted && part->start < ACTION_ENDLESS) {
            at.action = part->action;
            at.start += part->start;
            at.loops &= part->action->duration == sequence->duration;
            look(search, at);
            return;
        }
    }
}

static void look_in_group(Search *search, Sighting at) {
    for (uint32_t i = 0; i < at.action->count; i++) {
        Sighting part = at;
        part.action = at.action->parts[i].action;
        part.loops &= part.action->duration == at.action->duration;
        look(search, part);
        at.memory += part.action->memory;
    }
}

static void look_in_repeat(Search *search, Sighting at) {
    const Action *part = at.action->parts[0].action;
    const int64_t elapsed = at.run->played - at.start;
    const int64_t pass = elapsed > 0 ? elapsed / part->duration : 0;
    if (!at.loops) {
        at.loop_start = at.start;
    }
    at.loops |= pass + 1 < at.action->repeats;
    at.start += pass * part->duration;
    at.action = part;
    look(search, at);
}

static void look(Search *search, Sighting at) {
    if (!(at.action->fields & search->wanted) || at.run->played >= at.start + at.action->duration) {
        return;
    }
    if (at.action->kind == ACTION_SEQUENCE) {
        look_in_sequence(search, at);
    } else if (at.action->kind == ACTION_GROUP) {
        look_in_group(search, at);
    } else if (at.action->kind == ACTION_REPEAT) {
        look_in_repeat(search, at);
    } else if (at.action->duration > 0) {
        search->visit(search, &at);
    }
}

static void search_runs(Search *search) {
    for (const Run *run = search->node->runs; run; run = run->next_on_node) {
        if (runner_speed(search->scene, run) > 0) {
            look(search, (Sighting){.run = run, .action = run->action, .memory = run->memory});
        }
    }
}

static double ticks_per_microsecond(const Scene *scene, const Run *run) {
    return scene->options.tick_rate / ((double)runner_speed(scene, run) * MICROSECONDS_PER_SECOND);
}

static double ticks_until(const Scene *scene, const Run *run, double microsecond) {
    const double now = (double)run->clock / scene->options.tick_rate;
    return (microsecond - now) * ticks_per_microsecond(scene, run);
}

// Narrows a forecast of a whole path to the straight leg that the node is on.
static void aim_along_path(const Search *search, const Sighting *at, bool begun, Forecast *tween) {
    const Vec2 origin = begun ? (Vec2){(float)at->memory[0], (float)at->memory[1]}
                              : state_pair(search->node, NUMBER_X);
    const double elapsed = begun ? (double)(at->run->played - at->start) : 0;
    const double share = easing_apply(tween->easing, elapsed / (double)at->action->duration);
    const Leg leg = action_leg_at(at->action, origin, share);
    tween->from = (double)(search->field == NUMBER_X ? leg.from.x : leg.from.y);
    tween->to = (double)(search->field == NUMBER_X ? leg.to.x : leg.to.y);
    if (leg.end <= leg.start) {
        tween->kind = FORECAST_NONE;
    } else if (tween->easing == EASING_LINEAR) {
        tween->start_ticks += leg.start * tween->length_ticks;
        tween->length_ticks *= leg.end - leg.start;
    } else {
        // The curve spans the whole path, so the leg is drawn out at both ends to the path's
        // length.
        const double whole = (tween->to - tween->from) / (leg.end - leg.start);
        tween->from -= whole * leg.start;
        tween->to += whole * (1 - leg.end);
    }
}

static Forecast tween_of(const Search *search, const Sighting *at, bool begun) {
    const Action *action = at->action;
    const double value = (double)search->node->appearance.numbers[search->field];
    Forecast tween = {
        .kind = FORECAST_TWEEN,
        .start_ticks = ticks_until(search->scene, at->run, (double)at->start),
        .length_ticks = (double)action->duration * ticks_per_microsecond(search->scene, at->run),
        .easing = action->easing,
    };
    const int index = __builtin_popcountll(action->fields & (search->wanted - 1));
    if (action->kind == ACTION_BY) {
        tween.from = begun ? value - at->memory[index] : value;
        tween.to = tween.from + action->targets[index].value;
        return tween;
    }
    if (action->kind == ACTION_FOLLOW) {
        aim_along_path(search, at, begun, &tween);
    } else {
        tween.from = begun ? at->memory[index] : value;
        tween.to = action->targets[index].value;
    }
    if (begun && search->field < (NumberField)ADDITIVE_FIELDS) {
        tween.from += at->run->shift[search->field];
        tween.to += at->run->shift[search->field];
    }
    return tween;
}

// Over the coming tick.
static double speed_of(const Forecast *tween) {
    if (tween->kind != FORECAST_TWEEN) {
        return tween->speed;
    }
    const double now = easing_apply(tween->easing, -tween->start_ticks / tween->length_ticks);
    const double next = easing_apply(tween->easing, (1 - tween->start_ticks) / tween->length_ticks);
    return (tween->to - tween->from) * (next - now);
}

static void weigh_number(Search *search, const Sighting *at) {
    const bool begun = at->run->played >= at->start;
    Forecast forecast = tween_of(search, at, begun);
    const bool adds = at->action->kind == ACTION_BY;
    if (adds && at->loops && forecast.easing == EASING_LINEAR && forecast.start_ticks <= 0) {
        const double speed = (forecast.to - forecast.from) / forecast.length_ticks;
        forecast = (Forecast){.kind = FORECAST_MOTION, .speed = speed};
    }
    if (!begun && forecast.start_ticks > 0) {
        if (search->next.kind == FORECAST_NONE ||
            forecast.start_ticks <= search->next.start_ticks) {
            search->next = forecast;
        }
    } else if (adds) {
        search->adder = forecast;
        search->adder_count++;
        search->added_speed += speed_of(&forecast);
    } else if (!begun || !(at->run->lost & search->wanted)) {
        search->setter = forecast;
    }
}

// Takes a speed or an acceleration in scene space to one of a node's x and y.
static double along_field(const Scene *scene, const Node *node, NumberField field, Vec2 vector) {
    if (node->parent != scene->root) {
        Transform inverse;
        transform_invert(geometry_space(node->parent).transform, &inverse);
        vector = transform_vector(inverse, vector);
    }
    return (double)(field == NUMBER_X ? vector.x : vector.y);
}

static Forecast motion(double speed, double acceleration) {
    return (Forecast){.kind = speed != 0 || acceleration != 0 ? FORECAST_MOTION : FORECAST_NONE,
                      .speed = speed,
                      .acceleration = acceleration};
}

static Forecast forecast_body(const Scene *scene, const Node *node, NumberField field) {
    const BodyState state = world_body_state(scene->world, node->body);
    const double seconds = (double)scene->physics_speed / scene->options.tick_rate;
    if (field == NUMBER_ROTATION) {
        return motion((double)(state.spin * geometry_space(node->parent).handedness) * seconds, 0);
    }
    const double speed = along_field(scene, node, field, state.velocity) * seconds;
    const double pull =
        along_field(scene, node, field, world_gravity(scene->world)) * seconds * seconds;
    // What gravity is not speeding up must be resting on something.
    if (pull == 0 || fabs(speed) < fabs(pull) / 8) {
        return motion(speed, 0);
    }
    // Nor is a body falling while its joints bear a good part of its weight.
    const bool held = vec2_length(world_joint_pull(scene->world, node->body)) >
                      vec2_length(world_gravity(scene->world)) / 4;
    const BodySettings settings = world_body_settings(scene->world, node->body);
    return motion(speed, settings.dynamic && settings.affected_by_gravity && !held ? pull : 0);
}

static Forecast forecast_free_motion(const Scene *scene, const Node *node, NumberField field) {
    if (field > NUMBER_ROTATION || !node->parent) {
        return (Forecast){0};
    }
    if (node->body) {
        return forecast_body(scene, node, field);
    }
    Vec2 velocity = {0, 0};
    if (!node->was_driven || field == NUMBER_ROTATION) {
        return (Forecast){0};
    }
    for (uint32_t i = 0; i < scene->players.count; i++) {
        if (scene->players.items[i].driven == node->id) {
            velocity = vec2_add(velocity, scene->players.items[i].drive_state.velocity);
        }
    }
    return motion(along_field(scene, node, field, velocity) / scene->options.tick_rate, 0);
}

Forecast observe_forecast(const Scene *scene, uint32_t slot, NumberField field) {
    REQUIRE(slot < observe_slot_count(scene) && field < NUMBER_COUNT);
    const Node *node = state_node_at(scene, slot);
    if (!node->runs) {
        return forecast_free_motion(scene, node, field);
    }
    Search search = {.scene = scene,
                     .node = node,
                     .wanted = FIELD_OF_NUMBER(field),
                     .field = field,
                     .visit = weigh_number};
    search_runs(&search);
    const bool is_set = search.setter.kind != FORECAST_NONE;
    if (search.adder_count + is_set > 1) {
        return motion(search.added_speed + speed_of(&search.setter), 0);
    }
    if (is_set || search.adder_count) {
        return is_set ? search.setter : search.adder;
    }
    const Forecast free_motion = forecast_free_motion(scene, node, field);
    return free_motion.kind != FORECAST_NONE ? free_motion : search.next;
}

static void note_animation(Search *search, const Sighting *at) {
    if (at->run->played >= at->start) {
        search->animation = *at;
    }
}

// Shares are frame lengths in the largest unit that measures them all, so equal frames cost a byte.
static bool share_out(const Action *animate, Flipbook *book) {
    int64_t unit = 0;
    for (uint32_t i = 0; i < animate->count; i++) {
        for (int64_t other = animate->frames[i].end; other != 0;) {
            const int64_t rest = unit % other;
            unit = other;
            other = rest;
        }
    }
    book->count = 0;
    for (uint32_t i = 0; i < animate->count && unit > 0; i++) {
        const int64_t share =
            (animate->frames[i].end - (i ? animate->frames[i - 1].end : 0)) / unit;
        if (share > UINT32_MAX) {
            return false;
        }
        if (share > 0) {
            book->textures[book->count] = animate->frames[i].texture;
            book->shares[book->count++] = (uint32_t)share;
        }
    }
    return book->count > 0;
}

bool observe_flipbook(const Scene *scene, uint32_t slot, Flipbook *out) {
    REQUIRE(slot < observe_slot_count(scene));
    const Node *node = state_node_at(scene, slot);
    if (!node->runs) {
        return false;
    }
    Search search = {.scene = scene,
                     .node = node,
                     .wanted = FIELD_OF_WORD(WORD_TEXTURE),
                     .visit = note_animation};
    search_runs(&search);
    const Sighting *at = &search.animation;
    if (!at->action) {
        return false;
    }
    const uint32_t frame = action_frame_at(at->action, at->run->played - at->start);
    if (at->action->frames[frame].texture != node->appearance.words[WORD_TEXTURE]) {
        return false; // The rules have assigned another since.
    }
    out->start_tick = ticks_until(scene, at->run, (double)(at->loops ? at->loop_start : at->start));
    out->length_ticks = (double)at->action->duration * ticks_per_microsecond(scene, at->run);
    out->loops = at->loops;
    out->resizes = at->action->resize;
    return share_out(at->action, out);
}
