#include "shared/node/burst.h"

#include "shared/node/described.h"
#include "shared/node/emitter_keys.h"

static Emitter base_of(const EmitterFile *file) {
    Emitter base = file ? file->emitter : emitter_keys_defaults();
    base.frames = (EmitterFrames){0};
    return base;
}

static Status check_ending(const Emitter *emitter, Error *error) {
    if (emitter->total == 0) {
        return error_set(error, STATUS_INVALID,
                         "give a total, such as total = 20; for particles without end, set a "
                         "node's emitter");
    }
    if (emitter->birth_rate > 0 &&
        (double)emitter->total > (double)emitter->birth_rate * BURST_SECONDS_MAX) {
        return error_set(error, STATUS_INVALID,
                         "its total takes more than %d seconds to be born; raise birth_rate, or "
                         "set a node's emitter",
                         BURST_SECONDS_MAX);
    }
    return STATUS_OK;
}

Status burst_encode(const Burst *burst, Blob **out, Error *error) {
    *out = NULL;
    const Status status = check_ending(&burst->emitter, error);
    if (status != STATUS_OK) {
        return status;
    }
    const float pose[] = {burst->rotation, burst->scale.x, burst->scale.y};
    const size_t pose_count = pose[2] != pose[1] ? 3 : pose[1] != 1 ? 2 : pose[0] != 0 ? 1 : 0;
    const Emitter base = base_of(burst->file);
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 2 + pose_count);
    if (burst->file) {
        writer_string(&writer, burst->file->name);
    } else {
        writer_nil(&writer);
    }
    emitter_keys_write_changes(&burst->emitter, &base, &writer);
    for (size_t i = 0; i < pose_count; i++) {
        writer_number(&writer, pose[i]);
    }
    return described_seal(&writer, out, error);
}

Status burst_decode(Unpacker *unpacker, const Blob *payload, EmitterLookup files, Burst *out,
                    Error *error) {
    bool failed = false;
    Reader parts = reader_open_array(unpacker, payload->bytes, payload->size, &failed);
    const msgpack_object *first = reader_any(&parts);
    out->file = NULL;
    if (!failed && first->type != MSGPACK_OBJECT_NIL) {
        char name[EMITTER_NAME_BYTES];
        reader_string(&(Reader){first, 1, &failed}, name, sizeof name);
        const Status status =
            failed ? STATUS_OK : files.find(files.context, name, &out->file, error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    out->emitter = base_of(out->file);
    emitter_keys_read_changes(&parts, &out->emitter);
    out->rotation = parts.left > 0 ? reader_float(&parts) : 0;
    out->scale.x = parts.left > 0 ? reader_float(&parts) : 1;
    out->scale.y = parts.left > 0 ? reader_float(&parts) : out->scale.x;
    return failed ? error_set(error, STATUS_INVALID, "it cannot be read")
                  : check_ending(&out->emitter, error);
}
