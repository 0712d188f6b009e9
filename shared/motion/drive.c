#include "shared/motion/drive.h"

#define DRIVE_SPEED_MAX 1e5F
#define DRIVE_ACCELERATION_MAX 1e9F

const char *drive_kind_name(DriveKind kind) {
    static const char *const names[DRIVE_KIND_COUNT] = {[DRIVE_TOP_DOWN] = "top_down"};
    REQUIRE(kind < DRIVE_KIND_COUNT);
    return names[kind];
}

static Status check_range(const char *name, float value, float most, Error *error) {
    if (!(value >= 0 && value <= most)) {
        return error_set(error, STATUS_INVALID, "a drive's %s must be a number from 0 to %.0f",
                         name, (double)most);
    }
    return STATUS_OK;
}

Status drive_check(const Drive *drive, Error *error) {
    if (drive->kind >= DRIVE_KIND_COUNT || drive->stick >= INPUT_STICKS_MAX) {
        return error_set(error, STATUS_INVALID, "a drive needs a known kind and a declared stick");
    }
    const Status status = check_range("speed", drive->speed, DRIVE_SPEED_MAX, error);
    if (status != STATUS_OK) {
        return status;
    }
    return check_range("acceleration", drive->acceleration, DRIVE_ACCELERATION_MAX, error);
}

DriveState drive_step(const Drive *drive, DriveState state, const InputFrame *input,
                      float seconds) {
    const Vec2 wanted = vec2_scale(input_stick(input, drive->stick), drive->speed);
    const Vec2 gap = vec2_subtract(wanted, state.velocity);
    const float reach = drive->acceleration * seconds;
    if (drive->acceleration == 0 || vec2_length(gap) <= reach) {
        return (DriveState){wanted};
    }
    const Vec2 nearer = vec2_add_scaled(state.velocity, vec2_unit(gap), reach);
    return (DriveState){vec2_limit(nearer, DRIVE_SPEED_MAX)};
}
