#include <string.h>

#include "shared/motion/drive.h"

enum {
    THRUST = 1 << DRIVE_THRUST,
    POINTER = 1 << DRIVE_TOWARD_POINTER,
    PLATFORMER = 1 << DRIVE_PLATFORMER,
    ALL = (1 << DRIVE_KIND_COUNT) - 1,
};

#define ACCELERATION_MAX 1e9F
#define NAMED(name) #name, offsetof(Drive, name)

// Saves list the options in this order.
const DriveOption DRIVE_OPTIONS[DRIVE_OPTION_COUNT] = {
    {NAMED(speed), 0, DRIVE_SPEED_MAX, ALL, {300, 500, 300, 240}},
    {NAMED(acceleration), 0, ACCELERATION_MAX, ALL, {0, 400, 0, 2400}},
    {NAMED(drag), 0, 1000, THRUST, {0}},
    {NAMED(turn_speed), 0, 1000, THRUST | POINTER, {[DRIVE_THRUST] = 4}},
    {NAMED(turn_acceleration), 0, ACCELERATION_MAX, THRUST, {0}},
    {NAMED(facing), -7, 7, THRUST | POINTER, {0}},
    {NAMED(stop_distance), 0, 1e6F, POINTER, {0}},
    {NAMED(air_acceleration), 0, ACCELERATION_MAX, PLATFORMER, {[DRIVE_PLATFORMER] = 1500}},
    {NAMED(max_slope), 0, 1.4F, PLATFORMER, {[DRIVE_PLATFORMER] = 0.87F}},
    {NAMED(jump_height), 0, 1e5F, PLATFORMER, {[DRIVE_PLATFORMER] = 100}},
    {NAMED(jump_cut), 0, 1, PLATFORMER, {[DRIVE_PLATFORMER] = 0.5F}},
    {NAMED(jump_buffer), 0, 1, PLATFORMER, {[DRIVE_PLATFORMER] = 0.1F}},
    {NAMED(coyote_time), 0, 1, PLATFORMER, {[DRIVE_PLATFORMER] = 0.1F}},
    {NAMED(fall_speed), 0, DRIVE_SPEED_MAX, PLATFORMER, {[DRIVE_PLATFORMER] = 1200}},
};

float drive_option(const Drive *drive, const DriveOption *option) {
    float value = 0;
    memcpy(&value, (const char *)drive + option->offset, sizeof value);
    return value;
}

void drive_set_option(Drive *drive, const DriveOption *option, float value) {
    memcpy((char *)drive + option->offset, &value, sizeof value);
}

const char *drive_kind_name(DriveKind kind) {
    static const char *const names[DRIVE_KIND_COUNT] = {"top_down", "thrust", "toward_pointer",
                                                        "platformer"};
    REQUIRE(kind < DRIVE_KIND_COUNT);
    return names[kind];
}

Drive drive_default(DriveKind kind) {
    REQUIRE(kind < DRIVE_KIND_COUNT);
    Drive drive = {.kind = kind};
    for (int i = 0; i < DRIVE_OPTION_COUNT; i++) {
        drive_set_option(&drive, &DRIVE_OPTIONS[i], DRIVE_OPTIONS[i].defaults[kind]);
    }
    return drive;
}

Status drive_check(const Drive *drive, Error *error) {
    if (drive->kind >= DRIVE_KIND_COUNT || drive->stick >= INPUT_STICKS_MAX) {
        return error_set(error, STATUS_INVALID, "a drive needs a known kind and a declared stick");
    }
    for (int i = 0; i < DRIVE_OPTION_COUNT; i++) {
        const DriveOption *option = &DRIVE_OPTIONS[i];
        const float value = drive_option(drive, option);
        if (!(value >= option->lowest && value <= option->highest)) {
            const bool is_angle = option->offset == offsetof(Drive, max_slope) ||
                                  option->offset == offsetof(Drive, facing);
            return error_set(error, STATUS_INVALID, "a drive's %s must be a number from %g to %g%s",
                             option->name, (double)option->lowest, (double)option->highest,
                             is_angle ? ", in radians; math.rad converts degrees" : "");
        }
    }
    return STATUS_OK;
}
