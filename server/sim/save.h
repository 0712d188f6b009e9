// Writes a scene and its actions as msgpack, and reads them back to the very same future.
// docs/saves.md describes the format, which depends on no address, slot or processor.
//
// Runs and the rules can hold the same actions, so these go in one table and are named by their
// number there. Equal actions share a number, whether or not they were one object: an action that
// the rules made at load time is another object after a restore, and that must not show. For the
// same reason, a call's arguments must be written as values, with no identity of the list's own.
//
// To write: the scene and any actions in any order, then the table. To read: the table, then the
// rest in any order. Neither side owns anything on the C stack while a hook runs, so a hook may
// raise a Lua error through it; the encoder or decoder is then fit only to be destroyed.
#pragma once

#include "server/sim/action.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/motion/input.h"

// What is numbered by a game's files, and so is saved by name. Textures and handlers count from 1;
// categories, sticks and buttons count from 0.
typedef enum { NAME_TEXTURE, NAME_HANDLER, NAME_CATEGORY, NAME_STICK, NAME_BUTTON } NameKind;

// What a scene cannot save by itself. Any may be NULL: numbers then stand for names, and nil for
// arguments.
typedef struct {
    void *context;
    // NULL if there is none. The text must last while the encoder does.
    const char *(*name_of)(void *context, NameKind kind, uint32_t number);
    bool (*number_of)(void *context, NameKind kind, const char *name, uint32_t *number);
    // Writes one value, not nil, to this `writer`, which is not the caller's own.
    void (*encode_arguments)(void *context, Reference arguments, Writer *writer);
    // Takes that value, and sets the call's `arguments`, `release` and `context`.
    Status (*decode_arguments)(void *context, Reader *reader, ActionCall *call, Error *error);
} SaveHooks;

typedef struct SceneEncoder SceneEncoder;

// Copies `hooks`. NULL when memory runs out; running out later fails the writer.
SceneEncoder *scene_encoder_create(const SaveHooks *hooks);
void scene_encoder_destroy(SceneEncoder *encoder); // Accepts NULL.

// Each writes one value. Call them between ticks, and not from within a hook.
void scene_encoder_write_scene(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void scene_encoder_write_action(SceneEncoder *encoder, const Action *action, Writer *writer);
void scene_encoder_write_table(SceneEncoder *encoder, Writer *writer);

typedef struct SceneDecoder SceneDecoder;

SceneDecoder *scene_decoder_create(const SaveHooks *hooks); // NULL when memory runs out.
void scene_decoder_destroy(SceneDecoder *decoder);          // Accepts NULL.

// Each takes one value, which may come from anyone. A name that the game no longer has is
// STATUS_NOT_FOUND; damage is STATUS_INVALID, as is a reader that had already failed.
MUST_USE Status scene_decoder_read_table(SceneDecoder *decoder, Reader *reader, Error *error);
// `scene` is fresh from scene_create. After a failure it is fit only to be destroyed.
MUST_USE Status scene_decoder_read_scene(SceneDecoder *decoder, Reader *reader, Scene *scene,
                                         Error *error);
// Borrowed while the decoder lasts: retain it to keep it. NULL, failing the reader, if the table
// has no such action.
Action *scene_decoder_read_action(SceneDecoder *decoder, Reader *reader);

// One frame of input, by the names of its sticks and buttons. Those that are gone are dropped.
void save_write_input(const SaveHooks *hooks, const InputFrame *frame, Writer *writer);
InputFrame save_read_input(const SaveHooks *hooks, Reader *reader);
