#include "server/replicate/vantage.h"

#include "server/sim/node.h"
#include "server/sim/player.h"
#include "shared/math/transform.h"

// Parts of the view's longer side.
#define MARGIN 0.08F
#define DRIFT 0.03F // How far the view moves before the nodes are judged again.
#define HYSTERESIS 0.08F

// A client that predicts has its camera ahead by about a round trip and its playout delay.
#define LEAD_SECONDS 0.4F

Vantage vantage_create(Vec2 game_size, uint32_t player) {
    return (Vantage){
        .game_size = game_size, .screen_size = game_size, .player = player, .is_stale = true};
}

static uint32_t end_of(CameraSpell spell, uint32_t tick_rate, uint32_t latest) {
    const uint32_t end = spell.tick + (uint32_t)(spell.seconds * (float)tick_rate);
    return end > latest ? end : latest;
}

static void read_camera(Vantage *vantage, const Ledger *ledger) {
    const Player *player = player_find(ledger->scene, vantage->player);
    const Camera defaults = cameras_get(ledger->scene, 0);
    const Camera own = player ? cameras_get(ledger->scene, player->id) : (Camera){0};
    const CameraTime time = cameras_time(ledger->scene);
    vantage->camera = camera_resolve(&own, &defaults, vantage->game_size);
    vantage->hud = player && !vantage->is_roaming ? player->hud : 0;
    vantage->shake_points = camera_shake_left(&own, time) + camera_shake_left(&defaults, time);
    const uint32_t moved = end_of(vantage->camera.move, time.tick_rate, ledger->tick);
    vantage->still_tick = end_of(vantage->camera.zooming, time.tick_rate, moved) + time.tick_rate;
    if (vantage->is_roaming) {
        vantage->camera.target = 0;
    }
}

static Vec2 within(Vec2 pair, Vec2 most) {
    return (Vec2){fminf(fmaxf(pair.x, -most.x), most.x), fminf(fmaxf(pair.y, -most.y), most.y)};
}

static Area including(Area area, Vec2 point) {
    return (Area){{fminf(area.low.x, point.x), fminf(area.low.y, point.y)},
                  {fmaxf(area.high.x, point.x), fmaxf(area.high.y, point.y)}};
}

static Transform into_root(const Scene *scene) {
    const float *numbers = node_appearance(scene, SCENE_ROOT)->numbers;
    Transform inverse;
    transform_invert(transform_from_parts((Vec2){numbers[NUMBER_X], numbers[NUMBER_Y]},
                                          numbers[NUMBER_ROTATION],
                                          (Vec2){numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]}),
                     &inverse);
    return inverse;
}

static Area transformed(Transform transform, Area area) {
    const Vec2 first = transform_point(transform, area.low);
    Area result = including((Area){first, first}, transform_point(transform, area.high));
    result = including(result, transform_point(transform, (Vec2){area.low.x, area.high.y}));
    return including(result, transform_point(transform, (Vec2){area.high.x, area.low.y}));
}

// Gives the points that the middle of the client's view may pass through. A step longer than the
// view is a jump, and says nothing of where the camera goes next.
static Area follow_aim(Vantage *vantage, Shot shot, Vec2 half, float seconds) {
    const Vec2 step = vec2_subtract(shot.centre, vantage->aim);
    const bool glides = vantage->is_aimed && fabsf(step.x) < half.x && fabsf(step.y) < half.y;
    const float smoothing =
        vantage->is_aimed && !vantage->is_roaming ? vantage->camera.smoothing : 0;
    const Vec2 lag =
        vec2_scale(vec2_subtract(vantage->trail, shot.centre), smoothing / (smoothing + seconds));
    vantage->trail =
        vec2_add(shot.centre, within(lag, vec2_scale(vantage->game_size, 0.5F / shot.zoom)));
    vantage->aim = shot.centre;
    vantage->is_aimed = true;
    const Vec2 lead = within(vec2_scale(step, glides ? LEAD_SECONDS / seconds : 0), half);
    return including(including((Area){shot.centre, shot.centre}, vantage->trail),
                     vec2_add(shot.centre, lead));
}

static Area find_view(Vantage *vantage, const Ledger *ledger) {
    const Frame roamed = vantage->roamed;
    Vec2 half = {roamed.width / 2, roamed.height / 2};
    Shot shot = {{roamed.x + half.x, roamed.y + half.y}, 1};
    if (!vantage->is_roaming) {
        const Camera *camera = &vantage->camera;
        shot = camera_confine(camera, cameras_aim(ledger->scene, camera), vantage->screen_size);
        half = vec2_scale(vantage->screen_size, 0.5F / shot.zoom);
    }
    const float seconds =
        (float)(ledger->tick - ledger->last_tick) / (float)observe_tick_rate(ledger->scene);
    const Area centres = follow_aim(vantage, shot, half, seconds);
    const float shake = vantage->shake_points / shot.zoom;
    const Transform transform = into_root(ledger->scene);
    vantage->screen = transformed(transform, area_grown((Area){shot.centre, shot.centre}, half));
    return transformed(transform, area_grown(centres, vec2_add(half, (Vec2){shake, shake})));
}

static float longer_side(Area area) {
    return fmaxf(area.high.x - area.low.x, area.high.y - area.low.y);
}

static bool is_near(Vec2 a, Vec2 b, float distance) {
    return fabsf(a.x - b.x) <= distance && fabsf(a.y - b.y) <= distance;
}

bool vantage_advance(Vantage *vantage, const Ledger *ledger) {
    const bool is_first = !vantage->is_aimed;
    if (vantage->is_stale || ledger->places.roots_changed || vantage->shake_points > 0) {
        vantage->is_stale = false;
        read_camera(vantage, ledger);
    }
    if (!ledger->places.is_used) {
        vantage->is_aimed = true;
        return is_first;
    }
    if (!vantage->camera.target && ledger->tick > vantage->still_tick &&
        is_near(vantage->trail, vantage->aim, 1)) {
        return false;
    }
    const Area view = find_view(vantage, ledger);
    const float side = longer_side(vantage->screen);
    if (!is_first && is_near(view.low, vantage->view.low, side * DRIFT) &&
        is_near(view.high, vantage->view.high, side * DRIFT)) {
        return false;
    }
    const float margin = side * MARGIN + ledger->places.slack;
    vantage->view = view;
    vantage->sent = area_grown(view, (Vec2){margin, margin});
    vantage->kept = area_grown(vantage->sent, (Vec2){side * HYSTERESIS, side * HYSTERESIS});
    return true;
}

// A sound carries for one width of the view.
bool vantage_notices(const Vantage *vantage, const Ledger *ledger, Vec2 point) {
    return !ledger->places.is_used ||
           area_meets(vantage->sent, transform_point(into_root(ledger->scene), point),
                      longer_side(vantage->screen));
}
