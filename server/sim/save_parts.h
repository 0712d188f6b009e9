// What the files that save the parts of a scene share. Each part writes one value. Reading one
// fails the reader for damage, and goes through save_check for any other failure, so that a part
// reads on and is checked once.
#pragma once

#include "server/sim/save.h"
#include "server/sim/state.h"
#include "shared/physics/save.h"

typedef struct {
    const Action *action;
    uint32_t number;
} KnownAction;

struct SceneEncoder {
    SaveHooks hooks;
    Writer table;       // The actions' records, each after those of its parts.
    ARRAY(size_t) ends; // Where each record ends.
    IdMap by_content;   // A hash of a record, or the next free key after it, to its number.
    ARRAY(KnownAction) known;
    IdMap by_address; // Likewise, to a place in `known`.
};

struct SceneDecoder {
    SaveHooks hooks;
    ARRAY(Action *) actions;
    ARRAY(char) text; // The last that was read.
    Scene *scene;
    CategoryMap categories;
    Reader category_names;
    Status status; // The first failure that was not mere damage.
    Error error;   // Its message.
    Error attempt; // For the calls whose results go to save_check.
};

// True for STATUS_OK. Otherwise fails the reader, and keeps `attempt` if it is the first failure.
bool save_check(SceneDecoder *decoder, Reader *reader, Status status);
void save_refuse_memory(SceneDecoder *decoder, Reader *reader);

static inline bool save_has_more(const Reader *list) {
    return list->left > 0 && !*list->failed;
}

// Text is a string or, unless it is UTF-8, binary; NULL is nil. What is read lasts until the next
// text or name, and is never NULL.
void save_write_text(Writer *writer, const char *text);
const char *save_read_text(SceneDecoder *decoder, Reader *reader);

static inline void save_write_blob_text(Writer *writer, const Blob *blob) {
    save_write_text(writer, blob ? (const char *)blob->bytes : NULL);
}

// No texture and no handler are nil. A name that the game has lost fails the reader.
void save_write_name(const SaveHooks *hooks, NameKind kind, uint32_t number, Writer *writer);
uint32_t save_read_name(SceneDecoder *decoder, NameKind kind, Reader *reader);

// save_input.c. Inputs that the game no longer has are dropped.
void save_write_buttons(const SaveHooks *hooks, uint32_t buttons, Writer *writer);
uint32_t save_read_buttons(const SaveHooks *hooks, Reader *reader);

// save_declared.c
void save_write_declared(const SaveHooks *hooks, const Scene *scene, const Node *node,
                         Writer *writer);
void save_read_declared(SceneDecoder *decoder, Node *node, Reader *reader);

// save_level.c
void save_write_tiles(const Scene *scene, const Node *node, Writer *writer);
Status save_read_tiles(SceneDecoder *decoder, const Node *node, const Blob *saved, Reader *rest,
                       Blob **out);

// save_widget.c
void save_write_widget(const SaveHooks *hooks, const Blob *blob, Writer *writer);
Status save_read_widget(SceneDecoder *decoder, const Blob *saved, Reader *names, Blob **out);

// save_nodes.c
void save_write_nodes(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_nodes(SceneDecoder *decoder, Reader *reader);
void save_write_bodies(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_bodies(SceneDecoder *decoder, Reader *reader);

// save_players.c
void save_write_players(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_players(SceneDecoder *decoder, Reader *reader);
void save_write_drives(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_drives(SceneDecoder *decoder, Reader *reader);

// save_steering.c
void save_write_steering(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_steering(SceneDecoder *decoder, Reader *reader);

// save_runs.c
void save_write_jugglers(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_jugglers(SceneDecoder *decoder, Reader *reader);
void save_write_runs(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_runs(SceneDecoder *decoder, Reader *reader);

// save_actions.c
void save_read_actions(SceneDecoder *decoder, Reader *reader);

// stage.c
void save_write_presented(SceneEncoder *encoder, const Scene *scene, Writer *writer);
void save_read_presented(SceneDecoder *decoder, Reader *reader);
