// Impacts, one pair at a time and before the solver, so that each keeps exactly the energy that
// its restitution says, and is a single change of velocity.
#include "shared/physics/step.h"

enum { PASSES_MAX = 6 };

#define IMPACT_SPEED_MIN 1e-3f

// A bounce at time t is an impulse at time 0 and a shift back by t times the change in velocity.
typedef struct {
    Vec2 linear;
    float angular;
} Shift;

typedef struct {
    Contact *contact;
    Motion *a;
    Motion *b;
    float seconds;
    // With no third body in the way, the moment of impact is kept. Otherwise the bodies bounce as
    // the step begins, which can never carry one into something else.
    bool timed;
    float now;
    Shift shift_a;
    Shift shift_b;
} Impact;

typedef struct {
    float time; // INFINITY if the point is not struck in this step.
    float speed;
} Approach;

static float opening_speed(const Impact *impact, const ContactPoint *point) {
    return contact_opening(impact->contact, point, impact->a->velocity, impact->a->spin,
                           impact->b->velocity, impact->b->spin);
}

static Approach approach_of(const Impact *impact, const ContactPoint *point, float pull) {
    const float speed = -opening_speed(impact, point);
    const float gap = point->gap + contact_opening(impact->contact, point, impact->shift_a.linear,
                                                   impact->shift_a.angular, impact->shift_b.linear,
                                                   impact->shift_b.angular);
    if (gap >= (speed + pull * impact->seconds / 2) * impact->seconds) {
        return (Approach){INFINITY, speed};
    }
    const float divisor = speed + sqrtf(greater(speed * speed + 2 * pull * gap, 0));
    const float time = gap > 0 && divisor > 0 ? lesser(2 * gap / divisor, impact->seconds) : 0;
    const float arrival = speed + (impact->timed ? pull * greater(time, impact->now) : 0);
    return (Approach){arrival > IMPACT_SPEED_MIN ? greater(time, impact->now) : INFINITY, speed};
}

// The speed that a unit of impulse with the first levers gives to a point with the second.
static float response(const Contact *contact, float lever_a, float lever_b, float other_a,
                      float other_b) {
    return contact->inverse_mass_a + contact->inverse_mass_b +
           contact->inverse_inertia_a * lever_a * other_a +
           contact->inverse_inertia_b * lever_b * other_b;
}

static float normal_response(const Contact *contact, int from, int at) {
    const ContactPoint *points = contact->points;
    return response(contact, points[from].lever_a, points[from].lever_b, points[at].lever_a,
                    points[at].lever_b);
}

static void push(const Impact *impact, Vec2 direction, float lever_a, float lever_b,
                 float impulse) {
    const Contact *contact = impact->contact;
    impact->a->velocity =
        vec2_add_scaled(impact->a->velocity, direction, -impulse * contact->inverse_mass_a);
    impact->a->spin -= impulse * contact->inverse_inertia_a * lever_a;
    impact->b->velocity =
        vec2_add_scaled(impact->b->velocity, direction, impulse * contact->inverse_mass_b);
    impact->b->spin += impulse * contact->inverse_inertia_b * lever_b;
}

// Impulses that change both points' speeds as wanted, if there are such that only push.
static bool share_between_points(const Contact *contact, const float wanted[2], float impulses[2]) {
    // Scaled by the first response, so that no mass is too large or small to square.
    const float own = normal_response(contact, 0, 0);
    const float across = normal_response(contact, 0, 1) / own;
    const float other = normal_response(contact, 1, 1) / own;
    const float determinant = other - across * across;
    if (!(determinant > 1e-3f * other)) {
        return false;
    }
    const float first = (other * wanted[0] - across * wanted[1]) / (determinant * own);
    const float second = (wanted[1] - across * wanted[0]) / (determinant * own);
    if (first < 0 || second < 0) {
        return false;
    }
    impulses[0] = first;
    impulses[1] = second;
    return true;
}

// The solver never sees this impact's load, so friction has to act here too.
static void rub(const Impact *impact, const ContactPoint *point, float load) {
    const Contact *contact = impact->contact;
    const Vec2 tangent = vec2_left(contact->normal);
    const float lever_a = point->tangent_lever_a;
    const float lever_b = point->tangent_lever_b;
    const float slip = vec2_dot(tangent, vec2_subtract(impact->b->velocity, impact->a->velocity)) +
                       lever_b * impact->b->spin - lever_a * impact->a->spin;
    const float stop = -slip / response(contact, lever_a, lever_b, lever_a, lever_b);
    push(impact, tangent, lever_a, lever_b, within(stop, contact->friction * load));
}

static void settle_change(Motion *motion, Vec2 velocity, float spin, float time, Shift *shift) {
    if (motion->movable) {
        motion->velocity = vec2_limit(motion->velocity, motion->max_speed);
        motion->spin = within(motion->spin, WORLD_SPIN_MAX);
        shift->linear =
            vec2_add_scaled(shift->linear, vec2_subtract(velocity, motion->velocity), time);
        shift->angular += (spin - motion->spin) * time;
    }
}

static void give_impulses(Impact *impact, const float impulses[2], int first) {
    Contact *contact = impact->contact;
    const Motion a = *impact->a;
    const Motion b = *impact->b;
    for (int i = 0; i < contact->point_count; i++) {
        push(impact, contact->normal, contact->points[i].lever_a, contact->points[i].lever_b,
             impulses[i]);
    }
    if (contact->friction > 0) {
        rub(impact, &contact->points[first], impulses[0] + impulses[1]);
    }
    contact->impulse += impulses[0] + impulses[1];
    settle_change(impact->a, a.velocity, a.spin, impact->now, &impact->shift_a);
    settle_change(impact->b, b.velocity, b.spin, impact->now, &impact->shift_b);
}

// Bounces off the first point to be struck, if any is.
static bool strike(Impact *impact) {
    const Contact *contact = impact->contact;
    const float gain_a = vec2_dot(contact->normal, impact->a->gain);
    const float gain_b = vec2_dot(contact->normal, impact->b->gain);
    const float pull = (gain_a - gain_b) / impact->seconds;
    Approach approaches[2] = {approach_of(impact, &contact->points[0], pull), {INFINITY, 0}};
    if (contact->point_count == 2) {
        approaches[1] = approach_of(impact, &contact->points[1], pull);
    }
    const int first = approaches[1].time < approaches[0].time;
    if (approaches[first].time == INFINITY) {
        return false;
    }
    const float time = impact->timed ? approaches[first].time : 0;
    const float speeds[2] = {approaches[0].speed + pull * time, approaches[1].speed + pull * time};

    // A rebound that gravity would undo within a few steps is left for the solver to absorb.
    const float least = 2 * greater(fabsf(gain_a), fabsf(gain_b));
    if (contact->restitution * speeds[first] < least) {
        return false;
    }
    const float wanted[2] = {(1 + contact->restitution) * speeds[0],
                             (1 + contact->restitution) * speeds[1]};
    const bool together =
        contact->point_count == 2 &&
        (approaches[!first].time - approaches[first].time) * speeds[!first] < MANIFOLD_SLOP &&
        speeds[!first] > 0;
    float impulses[2] = {0, 0};
    if (!together || !share_between_points(contact, wanted, impulses)) {
        impulses[first] = wanted[first] / normal_response(contact, first, first);
    }
    impact->now = time;
    give_impulses(impact, impulses, first);
    return true;
}

static void forecast_with_shift(Motion *motion, float seconds, Shift shift) {
    motion_forecast(motion, seconds);
    motion->travel = vec2_add(motion->travel, shift.linear);
    motion->turn += shift.angular;
}

// True if it may have sent a body into another contact.
static bool resolve(const Step *step, Contact *contact, bool first_pass) {
    Motion *a = &step->scratch->motions.items[contact->motion_a];
    Motion *b = &step->scratch->motions.items[contact->motion_b];
    const bool alone = (contact->inverse_mass_a == 0 || a->contact_count == 1) &&
                       (contact->inverse_mass_b == 0 || b->contact_count == 1);
    if (alone ? !first_pass : contact->restitution == 0) {
        return false;
    }
    Impact impact = {.contact = contact, .a = a, .b = b, .seconds = step->seconds, .timed = alone};
    int strikes = 0;
    while (strikes < (alone ? PASSES_MAX : 1) && strike(&impact)) {
        strikes++;
    }
    if (strikes > 0 && contact->inverse_mass_a > 0) {
        forecast_with_shift(a, step->seconds, impact.shift_a);
    }
    if (strikes > 0 && contact->inverse_mass_b > 0) {
        forecast_with_shift(b, step->seconds, impact.shift_b);
    }
    return strikes > 0 && !alone;
}

void bounce_apply(Step *step) {
    const WorldScratch *scratch = step->scratch;
    bool again = true;
    for (int pass = 0; pass < PASSES_MAX && again; pass++) {
        again = false;
        for (uint32_t i = 0; i < scratch->impacts.count; i++) {
            again |= resolve(step, &scratch->contacts.items[scratch->impacts.items[i]], pass == 0);
        }
    }
}
