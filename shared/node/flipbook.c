#include "shared/node/flipbook.h"

#include <math.h>
#include <stdlib.h>

#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/node/appearance.h"

enum { LOOPS = 1, RESIZES = 2 };

// A frame that is due exactly on a tick must not be a tick late through rounding.
static const double EARLY_TICKS = 1e-4;

static void write_ticks(Writer *writer, double ticks) {
    if (fabs(ticks) < UINT32_MAX && fabs(ticks - round(ticks)) < 1e-9) {
        writer_int(writer, (int64_t)round(ticks));
    } else {
        writer_double(writer, ticks);
    }
}

static void write_list(Writer *writer, const uint32_t *values, uint32_t count) {
    writer_array(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        writer_uint(writer, values[i]);
    }
}

Blob *flipbook_encode(const Flipbook *book) {
    bool is_even = true;
    for (uint32_t i = 1; i < book->count; i++) {
        is_even &= book->shares[i] == book->shares[0];
    }
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, is_even ? 4 : 5);
    write_ticks(&writer, book->start_tick);
    write_ticks(&writer, book->length_ticks);
    writer_int(&writer, (book->loops ? LOOPS : 0) | (book->resizes ? RESIZES : 0));
    write_list(&writer, book->textures, book->count);
    if (!is_even) {
        write_list(&writer, book->shares, book->count);
    }
    return writer.failed ? NULL : blob_create(bytes, writer.size);
}

static FlipbookPlayer *read_player(Reader *values) {
    const double start_tick = reader_double(values);
    const double length_ticks = reader_double(values);
    const uint32_t flags = reader_uint32(values);
    Reader textures = reader_array(values);
    const bool is_even = values->left == 0;
    Reader shares = is_even ? *values : reader_array(values);
    const uint32_t count = textures.left;
    if (count == 0 || count > FLIPBOOK_FRAMES_MAX || length_ticks <= 0) {
        return NULL;
    }
    FlipbookPlayer *player = malloc(sizeof *player + count * sizeof *player->frames);
    if (!player) {
        return NULL;
    }
    *player = (FlipbookPlayer){start_tick, length_ticks, flags & LOOPS, flags & RESIZES, count};
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += is_even ? 1 : (double)reader_int(&shares, 1, UINT32_MAX);
        player->frames[i].texture = reader_uint32(&textures);
        player->frames[i].end = total;
    }
    for (uint32_t i = 0; i < count; i++) {
        player->frames[i].end /= total;
    }
    return player;
}

FlipbookPlayer *flipbook_open(const Blob *blob) {
    if (!blob) {
        return NULL;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader values = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    FlipbookPlayer *player = read_player(&values);
    reader_free_unpacker(&unpacker);
    if (failed) {
        free(player);
        return NULL;
    }
    return player;
}

uint32_t flipbook_texture_at(const FlipbookPlayer *player, double tick) {
    double progress = (tick - player->start_tick + EARLY_TICKS) / player->length_ticks;
    if (player->loops && progress > 0) {
        progress -= floor(progress);
    }
    uint32_t frame = 0;
    while (frame + 1 < player->count && progress >= player->frames[frame].end) {
        frame++;
    }
    return player->frames[frame].texture;
}
