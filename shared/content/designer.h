// Particle Designer's two files: the ".pex" that Starling plays and the ".plist" of cocos2d. They
// hold the same settings, and this reads them as they are written; emitter_designer.c gives them
// their meaning.
#pragma once

#include <stdbool.h>

#include "shared/content/emitter_format.h"

enum {
    DESIGNER_FILE_BYTES_MAX = 8 << 20,
    DESIGNER_IMAGE_BYTES_MAX = 32 << 20, // Unpacked.
};

typedef struct {
    double value;
    double variance; // To either side.
} Varied;

// Angles are in degrees. What a file leaves out is zero.
typedef struct {
    bool is_pex;
    double max_particles, emission_rate, duration;
    double emitter_type, position_type, y_flipped, rotation_is_direction;
    double blend_source, blend_destination;
    double position_variance[2], gravity[2];
    Varied lifetime, angle, speed, radial, tangential;
    Varied start_radius, end_radius, orbit_speed;
    Varied start_size, end_size, start_rotation, end_rotation;
    Varied start_color[4], end_color[4]; // Red, green, blue and alpha.
    char texture_path[FOLDER_PATH_BYTES];
    Blob *texture_data; // Base64, or NULL. Whoever asked for the design releases it.
} Design;

bool designer_is_file(const char *path); // By its extension; a ".plist" may yet be something else.

// `*is_meant` is as for an EmitterFormat.
MUST_USE Status designer_read(const Folder *folder, const char *path, EmitterWarnings warnings,
                              Design *out, bool *is_meant, Error *error);

// The image file that a design names, if it is at that path from the design, or beside it.
const FolderFile *designer_named_image(const Folder *folder, const char *path,
                                       const Design *design);

// Whether this is a design whose texture is the one inside it.
bool designer_holds_texture(const Folder *folder, const char *path);

// The image file inside a design's bytes, unpacked. The caller releases `*out`, NULL on failure.
MUST_USE Status designer_unpack_image(const Blob *bytes, const char *path, Blob **out,
                                      Error *error);
