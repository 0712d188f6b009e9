// A scene by itself, with numbers for names, for those who have no rules.
#include <stdlib.h>

#include "server/sim/save.h"
#include "shared/base/hash.h"

enum { SCENE_BYTES_MAX = 1 << 30 };

void scene_encode(const Scene *scene, Writer *writer) {
    SceneEncoder *encoder = scene_encoder_create(&(SaveHooks){0});
    if (!encoder) {
        writer->failed = true;
        return;
    }
    writer_array(writer, 2);
    scene_encoder_write_scene(encoder, scene, writer);
    scene_encoder_write_table(encoder, writer);
    scene_encoder_destroy(encoder);
}

Status scene_hash(const Scene *scene, uint64_t *out, Error *error) {
    Writer writer = writer_growing(SCENE_BYTES_MAX);
    scene_encode(scene, &writer);
    *out = writer.failed ? 0 : hash_add_bytes(0, writer.bytes, writer.size);
    free(writer.bytes);
    return writer.failed ? error_set(error, STATUS_NO_MEMORY, "no memory to hash the scene")
                         : STATUS_OK;
}
