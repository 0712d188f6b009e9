#include "shared/node/sound.h"

#include <math.h>

#include "shared/base/writer.h"

enum { BYTES_MAX = SOUND_NAME_BYTES + 32, VOLUME_STEPS = 100, MILLISECONDS = 1000 };

Blob *sound_encode_effect(const SoundEffect *effect) {
    uint8_t bytes[BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 2);
    writer_string(&writer, effect->name);
    writer_int(&writer, lroundf(effect->volume * VOLUME_STEPS));
    return blob_create(bytes, writer.size);
}

Blob *sound_encode_music(const Music *music) {
    uint8_t bytes[BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 4);
    writer_string(&writer, music->name);
    writer_int(&writer, lroundf(music->volume * VOLUME_STEPS));
    writer_int(&writer, lroundf(music->fade_seconds * MILLISECONDS));
    writer_int(&writer, music->start_tick);
    return blob_create(bytes, writer.size);
}

static float read_volume(Reader *values) {
    return (float)reader_int(values, 0, VOLUME_STEPS) / VOLUME_STEPS;
}

bool sound_decode_effect(const Blob *blob, Unpacker *unpacker, SoundEffect *out) {
    bool failed = false;
    Reader values = reader_open_array(unpacker, blob->bytes, blob->size, &failed);
    reader_string(&values, out->name, sizeof out->name);
    out->volume = read_volume(&values);
    return !failed;
}

bool sound_decode_music(const Blob *blob, Music *out) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader values = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    reader_string(&values, out->name, sizeof out->name);
    out->volume = read_volume(&values);
    const int64_t longest = (int64_t)SOUND_FADE_SECONDS_MAX * MILLISECONDS;
    out->fade_seconds = (float)reader_int(&values, 0, longest) / MILLISECONDS;
    out->start_tick = reader_uint32(&values);
    reader_free_unpacker(&unpacker);
    return !failed;
}
