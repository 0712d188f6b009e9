#include "client/draw/tracking.h"

#include "client/draw/layout.h"

typedef struct {
    Camera own;
    Camera defaults;
} Cameras;

static Cameras find_cameras(Tracking *tracking, const Layout *layout) {
    Cameras found = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < layout->viewed.count && count < COUNT_OF(tracking->cameras); i++) {
        const uint32_t index = layout->viewed.items[i];
        const Placed *placed = &layout->placed.items[index];
        const Blob *blob = placed->node->appearance.declared[DECLARED_VIEWING];
        if (!blob || placed->root != index || placed->space != SPACE_SCREEN) {
            continue;
        }
        TrackedCamera *tracked = &tracking->cameras[count++];
        if (tracked->hash != blob->hash) {
            tracked->hash = blob->hash;
            camera_decode(blob, &tracked->camera);
        }
        *(tracked->camera.is_own ? &found.own : &found.defaults) = tracked->camera;
    }
    return found;
}

// The lag of a view that closes in on its aim at a rate of 1 / smoothing, while the aim moves
// evenly by `step`. This is the exact solution, so the length of a frame makes no difference.
static Vec2 lag_after(Vec2 lag, Vec2 step, double seconds, float smoothing) {
    if (smoothing == 0) {
        return (Vec2){0, 0};
    }
    const double spans = seconds / (double)smoothing;
    const double left_of_step = spans > 0 ? -expm1(-spans) / spans : 1;
    return vec2_add_scaled(vec2_scale(lag, (float)exp(-spans)), step, (float)-left_of_step);
}

static Vec2 within(Vec2 pair, Vec2 most) {
    return (Vec2){fminf(fmaxf(pair.x, -most.x), most.x), fminf(fmaxf(pair.y, -most.y), most.y)};
}

// The aim is confined before it is smoothed, so that the view slows down as it nears a bound.
static Shot trail(Tracking *tracking, const Camera *camera, Shot aim, double seconds,
                  const Viewport *viewport) {
    const Shot before = camera_confine(camera, (Shot){tracking->aim, aim.zoom}, viewport->size);
    Shot shot = camera_confine(camera, aim, viewport->size);
    const Vec2 step = vec2_subtract(shot.centre, before.centre);
    tracking->lag = within(lag_after(tracking->lag, step, seconds, camera->smoothing),
                           vec2_scale(viewport->game_size, 0.5F / aim.zoom));
    tracking->aim = aim.centre;
    shot.centre = vec2_add(shot.centre, tracking->lag);
    return camera_confine(camera, shot, viewport->size);
}

// Notes what the camera is on now, and says whether the view must jump to it.
static bool must_cut(Tracking *tracking, const Camera *camera, const Placed *target,
                     const Picture *picture) {
    // The scene's root teleports when another scene is presented.
    const uint32_t cuts = camera->cuts + picture->nodes[0]->appearance.words[WORD_TELEPORTS];
    const uint32_t id = target ? camera->target : 0, teleports = target ? target->teleports : 0;
    const bool cut = !tracking->is_aimed || picture->tick < tracking->tick ||
                     cuts != tracking->cuts ||
                     (id == tracking->target && teleports != tracking->target_teleports);
    tracking->is_aimed = (camera->given & CAMERA_AIM) || !cut;
    tracking->cuts = cuts;
    tracking->target = id;
    tracking->target_teleports = teleports;
    return cut;
}

Shot tracking_advance(Tracking *tracking, Layout *layout, const Picture *picture,
                      const Viewport *viewport) {
    if (picture->count == 0 || picture->tick_rate == 0) {
        tracking->is_aimed = false;
        return (Shot){vec2_scale(viewport->game_size, 0.5F), 1};
    }
    const CameraTime time = {picture->tick, picture->tick_rate};
    const Cameras found = find_cameras(tracking, layout);
    const Camera camera = camera_resolve(&found.own, &found.defaults, viewport->game_size);
    const Placed *target =
        camera.target ? layout_find(layout, camera.target, &tracking->target_index) : NULL;
    target = target && target->space == SPACE_SCENE ? target : NULL;

    Shot aim = camera_aim(&camera, target ? &target->world.origin : NULL, time);
    if (!target && camera.target && camera.target == tracking->seen) {
        aim.centre = tracking->aim; // The news of its removal came before the camera's.
    }
    tracking->seen = target || camera.target == tracking->seen ? camera.target : 0;
    if (must_cut(tracking, &camera, target, picture)) {
        tracking->aim = aim.centre;
        tracking->lag = (Vec2){0, 0};
    }
    const double seconds = fmax(0, picture->tick - tracking->tick) / picture->tick_rate;
    tracking->tick = picture->tick;
    Shot shot = trail(tracking, &camera, aim, seconds, viewport);

    const Vec2 shake =
        vec2_add(camera_shake_at(&found.own, time), camera_shake_at(&found.defaults, time));
    shot.centre = vec2_add_scaled(shot.centre, shake, 1 / shot.zoom);
    return shot;
}
