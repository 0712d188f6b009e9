#include "server/replicate/fit.h"

static Track line_through(double steps, double steps_per_tick, double acceleration) {
    return (Track){.value = track_round(steps),
                   .speed = track_round(steps_per_tick * TRACK_SPEED_PARTS),
                   .acceleration = track_round(acceleration * TRACK_ACCELERATION_PARTS)};
}

static bool fit_tween(const FitRequest *request, Track *out) {
    const Forecast *forecast = &request->forecast;
    const double scale = replica_steps_per_unit(request->field);
    const struct ReplicaNumber number = {
        request->tick,
        {.is_tween = true,
         .easing = (uint8_t)forecast->easing,
         .value = track_round(forecast->from * scale),
         .target = track_round(forecast->to * scale),
         .start = track_round(forecast->start_ticks * TRACK_TICK_PARTS),
         .length = track_round(forecast->length_ticks * TRACK_TICK_PARTS)},
    };
    *out = number.track;
    return out->length > 0 && fit_error(&number, request->field, request->tick,
                                        request->truth_steps) <= fit_tolerance(request->field);
}

// Rules that move a node by hand say nothing of its speed, so it is taken from where the former
// track began. Each such line lasts longer than the last, as its base is longer. A lone jump after
// a rest shows no speed at all.
static double gliding_speed(const FitRequest *request, const struct ReplicaNumber *former) {
    if (!request->may_be_gliding || former->track.is_tween || former->since == 0) {
        return 0;
    }
    const bool is_creeping = fit_error(former, request->field, request->tick,
                                       request->truth_steps) < 2 * fit_tolerance(request->field);
    const bool was_moving =
        !track_is_still(&former->track, 0) || former->since == request->last_capture_tick;
    if (!is_creeping && !was_moving) {
        return 0;
    }
    const double ticks = request->tick - former->since;
    const double expected = track_value(&former->track, ticks);
    const double now =
        expected + replica_difference(request->field, request->truth_steps - expected);
    const double distance = now - former->track.value;
    return fabs(distance) <= 0.5 ? 0 : distance / ticks;
}

Track fit_track(const FitRequest *request, const struct ReplicaNumber *former) {
    const Forecast *forecast = &request->forecast;
    Track tween;
    if (forecast->kind == FORECAST_TWEEN && fit_tween(request, &tween)) {
        return tween;
    }
    double steps = request->truth_steps;
    if (request->field == NUMBER_ROTATION && former->since > 0 && !former->track.is_tween) {
        // Whole turns are not seen, and leaving them in keeps the nudge small.
        const double expected = track_value(&former->track, request->tick - former->since);
        if (fabs(expected) < TRACK_STEPS_MAX / 2.0) {
            steps = expected + replica_difference(request->field, steps - expected);
        }
    }
    if (forecast->kind == FORECAST_MOTION) {
        const double scale = replica_steps_per_unit(request->field);
        return line_through(steps, forecast->speed * scale, forecast->acceleration * scale);
    }
    return line_through(steps, gliding_speed(request, former), 0);
}
