// One file, read with no game around it, and the nodes that show it. docs/viewing.md is its manual.
#pragma once

#include <jansson.h>

#include "client/draw/stage_overlay.h"
#include "shared/base/log.h"

enum { EXHIBIT_TICK_RATE = 60 };

// The nodes that every picture starts with. A node's id is its index plus one.
enum { EXHIBIT_HUD, EXHIBIT_SCENE, EXHIBIT_GROUND, EXHIBIT_FIRST_NODE };

typedef struct Exhibit Exhibit;

// What differs among maps, sheets, emitters and images. Those after `mount` may be NULL.
typedef struct {
    const char *help; // Its own keys, for the line of help.
    // Sets `self`, `facts` and `bounds`. If the file is of another kind, it sets nothing.
    Status (*read)(Exhibit *exhibit, Error *error);
    void (*destroy)(void *self);
    Status (*mount)(Exhibit *exhibit, Stage *stage, Error *error); // Loads art, and adds nodes.
    void (*advance)(Exhibit *exhibit);                             // To `seconds`.
    void (*point_at)(Exhibit *exhibit, Vec2 point);
    void (*annotate)(const Exhibit *exhibit, const StageParts *parts); // Over the picture.
    Status (*save_png)(Exhibit *exhibit, const char *path, Error *error);
} ExhibitKind;

extern const ExhibitKind EXHIBIT_IMAGE, EXHIBIT_MAP, EXHIBIT_SHEET, EXHIBIT_EMITTER;

struct Exhibit {
    const ExhibitKind *kind;
    void *self;
    const Log *log;
    Folder *folder;   // A loose one, in which the file lies.
    const char *path; // The file's name there.
    json_t *facts;    // What --json prints.
    json_t *warnings; // A set: its keys are the messages.
    Box bounds;       // Of what there is to see, in the scene.
    uint32_t ground;  // The colour behind it, as 0xRRGGBBAA; zero for the usual one.
    bool shows_shapes;
    double seconds;
    ARRAY(PictureNode) nodes; // In tree order.
};

// Reads the file and those that it refers to, but decodes no pixels. `log` gets each warning once,
// and must outlive the exhibit. The caller owns `*out`, which is NULL on failure.
MUST_USE Status exhibit_open(const char *path, const Log *log, Exhibit **out, Error *error);
// The same for an emitter that has no file yet, and no particles. `path` must outlive it.
MUST_USE Status exhibit_open_blank(const char *path, const Log *log, Exhibit **out, Error *error);
void exhibit_close(Exhibit *exhibit); // Accepts NULL.

void exhibit_print_json(const Exhibit *exhibit, FILE *file); // On one line.

// For the kinds.

void exhibit_warn(void *exhibit, const char *message);

static inline Status exhibit_no_memory(const Exhibit *exhibit, Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "%s: no memory to show it", exhibit->path);
}

// A child of the scene. It lasts until the next is added, and is NULL when memory runs out.
PictureNode *exhibit_add_node(Exhibit *exhibit, Vec2 position);

// Gives the stage these textures, numbered from 1. Their names are replaced.
MUST_USE Status exhibit_mount_textures(const Exhibit *exhibit, Stage *stage,
                                       CatalogTexture *textures, uint32_t count, Error *error);
