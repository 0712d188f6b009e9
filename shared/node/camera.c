#include "shared/node/camera.h"

#include "shared/math/elementary.h"
#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [is own, given, cuts, target, move's tick, zoom's tick, shake's tick, [numbers]],
// with the numbers in the order of list_numbers. A reader ignores whatever follows.

enum { CAMERA_NUMBERS = 17 };

typedef struct {
    const char *name;
    float *value;
    float least;
    float most;
} Number;

typedef struct {
    Number items[CAMERA_NUMBERS];
} Numbers;

static Numbers list_numbers(Camera *camera) {
    const float far = NUMBER_LIMIT;
    const float zoom_min = camera->given & CAMERA_ZOOM ? CAMERA_ZOOM_MIN : 0;
    return (Numbers){{
        {"x", &camera->position.x, -far, far},
        {"y", &camera->position.y, -far, far},
        {"x", &camera->moved_from.x, -far, far},
        {"y", &camera->moved_from.y, -far, far},
        {"seconds", &camera->move.seconds, 0, CAMERA_SECONDS_MAX},
        {"offset", &camera->offset.x, -far, far},
        {"offset", &camera->offset.y, -far, far},
        {"smoothing", &camera->smoothing, 0, CAMERA_SMOOTHING_MAX},
        {"bounds", &camera->bounds_corner.x, -far, far},
        {"bounds", &camera->bounds_corner.y, -far, far},
        {"bounds", &camera->bounds_size.x, 0, far},
        {"bounds", &camera->bounds_size.y, 0, far},
        {"zoom", &camera->zoom, zoom_min, CAMERA_ZOOM_MAX},
        {"zoom", &camera->zoomed_from, zoom_min, CAMERA_ZOOM_MAX},
        {"seconds", &camera->zooming.seconds, 0, CAMERA_SECONDS_MAX},
        {"shake", &camera->shake_points, 0, far},
        {"seconds", &camera->shake.seconds, 0, CAMERA_SECONDS_MAX},
    }};
}

static bool is_in_range(const Number *number) {
    return *number->value >= number->least && *number->value <= number->most;
}

Status camera_encode(const Camera *camera, Blob **out, Error *error) {
    *out = NULL;
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 8);
    writer_bool(&writer, camera->is_own);
    writer_uint(&writer, camera->given);
    writer_uint(&writer, camera->cuts);
    writer_uint(&writer, camera->target);
    writer_uint(&writer, camera->move.tick);
    writer_uint(&writer, camera->zooming.tick);
    writer_uint(&writer, camera->shake.tick);
    writer_array(&writer, CAMERA_NUMBERS);
    Camera copy = *camera;
    const Numbers numbers = list_numbers(&copy);
    for (const Number *number = numbers.items; number < numbers.items + CAMERA_NUMBERS; number++) {
        if (!is_in_range(number)) {
            return error_set(error, STATUS_INVALID, "a camera's %s cannot be %g; use %g to %g",
                             number->name, (double)*number->value, (double)number->least,
                             (double)number->most);
        }
        writer_number(&writer, *number->value);
    }
    return described_seal(&writer, out, error);
}

bool camera_decode(const Blob *blob, Camera *out) {
    *out = (Camera){0};
    if (!blob) {
        return true;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    Camera camera = {.is_own = reader_bool(&reader)};
    camera.given = reader_uint32(&reader) & CAMERA_SETTINGS;
    camera.cuts = reader_uint32(&reader);
    camera.target = reader_uint32(&reader);
    camera.move.tick = reader_uint32(&reader);
    camera.zooming.tick = reader_uint32(&reader);
    camera.shake.tick = reader_uint32(&reader);
    Reader values = reader_array(&reader);
    const Numbers numbers = list_numbers(&camera);
    for (const Number *number = numbers.items; number < numbers.items + CAMERA_NUMBERS; number++) {
        *number->value = reader_float(&values);
        failed |= !is_in_range(number);
    }
    reader_free_unpacker(&unpacker);
    if (!failed) {
        *out = camera;
    }
    return !failed;
}

static void take(Camera *camera, const Camera *from, uint32_t settings) {
    if (settings & CAMERA_AIM) {
        camera->target = from->target;
        camera->position = from->position;
        camera->moved_from = from->moved_from;
        camera->move = from->move;
    }
    if (settings & CAMERA_OFFSET) {
        camera->offset = from->offset;
    }
    if (settings & CAMERA_SMOOTHING) {
        camera->smoothing = from->smoothing;
    }
    if (settings & CAMERA_BOUNDS) {
        camera->bounds_corner = from->bounds_corner;
        camera->bounds_size = from->bounds_size;
    }
    if (settings & CAMERA_ZOOM) {
        camera->zoom = from->zoom;
        camera->zoomed_from = from->zoomed_from;
        camera->zooming = from->zooming;
    }
}

Camera camera_resolve(const Camera *own, const Camera *defaults, Vec2 game_size) {
    Camera camera = {.is_own = own->is_own,
                     .given = own->given | defaults->given,
                     .cuts = own->cuts + defaults->cuts,
                     .position = vec2_scale(game_size, 0.5F),
                     .zoom = 1,
                     .zoomed_from = 1,
                     .shake_points = own->shake_points,
                     .shake = own->shake};
    take(&camera, defaults, defaults->given);
    take(&camera, own, own->given);
    return camera;
}

static double seconds_into(CameraSpell spell, CameraTime time) {
    return fmax(0, (time.tick - spell.tick) / time.tick_rate);
}

static double part_done(CameraSpell spell, CameraTime time) {
    return spell.seconds > 0 ? fmin(1, seconds_into(spell, time) / (double)spell.seconds) : 1;
}

static double part_left_of_glide(CameraSpell spell, CameraTime time) {
    const double part = part_done(spell, time);
    return 1 - part * part * (3 - 2 * part);
}

Shot camera_aim(const Camera *camera, const Vec2 *target, CameraTime time) {
    // By ratios, so that going from 1 to 2 looks as fast as going from 2 to 4.
    const double ratio = elementary_pow((double)camera->zoomed_from / (double)camera->zoom,
                                        part_left_of_glide(camera->zooming, time));
    const Vec2 centre =
        target
            ? vec2_add(*target, camera->offset)
            : vec2_add_scaled(camera->position, vec2_subtract(camera->moved_from, camera->position),
                              (float)part_left_of_glide(camera->move, time));
    // Rounding and scaled ancestors can each lead past what a declaration may hold.
    return (Shot){
        {fminf(fmaxf(centre.x, -NUMBER_LIMIT), NUMBER_LIMIT),
         fminf(fmaxf(centre.y, -NUMBER_LIMIT), NUMBER_LIMIT)},
        fminf(fmaxf((float)((double)camera->zoom * ratio), CAMERA_ZOOM_MIN), CAMERA_ZOOM_MAX)};
}

static float confine(float centre, float seen, float start, float length) {
    if (length == 0) {
        return centre;
    }
    return seen >= length ? start + length / 2
                          : fminf(fmaxf(centre, start + seen / 2), start + length - seen / 2);
}

Shot camera_confine(const Camera *camera, Shot shot, Vec2 screen_size) {
    const Vec2 corner = camera->bounds_corner, size = camera->bounds_size;
    return (Shot){{confine(shot.centre.x, screen_size.x / shot.zoom, corner.x, size.x),
                   confine(shot.centre.y, screen_size.y / shot.zoom, corner.y, size.y)},
                  shot.zoom};
}

float camera_shake_left(const Camera *camera, CameraTime time) {
    return camera->shake_points * (float)(1 - part_done(camera->shake, time));
}

// Two waves that do not share a period, both slow enough to show at 30 frames a second.
static float tremor(double seconds, double slow_hertz, double fast_hertz) {
    const double angle = 2 * ELEMENTARY_PI * seconds;
    return (float)(0.4 * elementary_sin(angle * slow_hertz) +
                   0.6 * elementary_sin(angle * fast_hertz));
}

Vec2 camera_shake_at(const Camera *camera, CameraTime time) {
    const float reach = camera_shake_left(camera, time);
    if (reach == 0) {
        return (Vec2){0, 0};
    }
    // The match's time rather than the shake's, so that one renewed on every tick still swings.
    const double seconds = time.tick / time.tick_rate;
    return vec2_scale((Vec2){tremor(seconds, 7.3, 12.7), tremor(seconds, 8.9, 11.3)}, reach);
}
