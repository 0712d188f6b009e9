#include "shared/content/sound_info.h"

#include <string.h>

#include "shared/content/name.h"

enum { CHANNELS_MAX = 8, RATE_MIN = 4000, RATE_MAX = 192000 };
enum { WAV_PCM = 1, WAV_FLOAT = 3, WAV_EXTENSIBLE = 0xfffe };
enum { PAGE_HEADER_BYTES = 27, PAGE_SUM_AT = 22, VORBIS_HEADER_BYTES = 30 };
enum { PAGE_IS_FIRST = 2, PAGE_IS_LAST = 4 };

// Encoders' long blocks are at most this many times their short ones. The spare packets are the
// three headers, and those that the ends of a sound leave partly unused.
enum { BLOCK_RATIO_MAX = 16, SPARE_PACKETS = 32 };

static const char CUT_SHORT[] = "this sound is cut short; export or copy it again";
static const char DAMAGED[] = "this sound is damaged; export it again";

typedef struct {
    uint32_t channels;
    uint32_t rate;
    uint64_t frames;
    uint32_t packet_frames_max; // Of Vorbis: half its long block.
    size_t size;                // Of the part of the file that was measured.
} Shape;

bool sound_info_is_sound(const char *path) {
    return name_has_suffix(path, ".wav") || name_has_suffix(path, ".ogg");
}

static uint64_t little(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | bytes[size];
    }
    return value;
}

// Each of these readers gives what is wrong, or NULL.

static const char *read_wav_format(const uint8_t *chunk, size_t size, Shape *shape,
                                   size_t *frame_bytes) {
    if (size < 16 || *frame_bytes) { // A decoder would go by the first of two formats.
        return DAMAGED;
    }
    const bool is_extensible = little(chunk, 2) == WAV_EXTENSIBLE && size >= 26;
    const uint64_t encoding = little(chunk + (is_extensible ? 24 : 0), 2);
    const size_t bits = (size_t)little(chunk + 14, 2);
    shape->channels = (uint32_t)little(chunk + 2, 2);
    shape->rate = (uint32_t)little(chunk + 4, 4);
    *frame_bytes = bits / 8 * shape->channels;
    const bool is_known = encoding == WAV_PCM ? bits % 8 == 0 && bits >= 8 && bits <= 32
                                              : encoding == WAV_FLOAT && bits == 32;
    return !is_known      ? "clients cannot play this kind of WAV; export it as 16-bit PCM"
           : *frame_bytes ? NULL
                          : DAMAGED;
}

static const char *read_wav(const Blob *file, Shape *shape) {
    size_t frame_bytes = 0;
    for (size_t at = 12; at + 8 <= file->size;) {
        const uint8_t *header = file->bytes + at;
        const size_t left = file->size - at - 8;
        size_t size = (size_t)little(header + 4, 4);
        const bool is_data = memcmp(header, "data", 4) == 0;
        // A program that writes to a pipe cannot go back, and leaves a huge size in its place.
        size = is_data && size >= 0x7fff0000 ? left : size;
        if (size > left) {
            return CUT_SHORT;
        }
        if (is_data) {
            shape->frames = frame_bytes ? size / frame_bytes : 0;
            return frame_bytes ? NULL : DAMAGED;
        }
        const char *fault = memcmp(header, "fmt ", 4) == 0
                                ? read_wav_format(header + 8, size, shape, &frame_bytes)
                                : NULL;
        if (fault) {
            return fault;
        }
        at += 8 + size + size % 2;
    }
    return CUT_SHORT;
}

static void fill_sum_table(uint32_t table[256]) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t sum = byte << 24;
        for (int bit = 0; bit < 8; bit++) {
            sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
        }
        table[byte] = sum;
    }
}

static bool page_sum_holds(const uint32_t table[256], const uint8_t *page, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        const uint8_t byte = i >= PAGE_SUM_AT && i < PAGE_SUM_AT + 4 ? 0 : page[i];
        sum = sum << 8 ^ table[sum >> 24 ^ byte];
    }
    return sum == little(page + PAGE_SUM_AT, 4);
}

// Zero if it is not all there.
static size_t page_size(const uint8_t *page, size_t left) {
    if (left < PAGE_HEADER_BYTES || left < (size_t)PAGE_HEADER_BYTES + page[26]) {
        return 0;
    }
    size_t size = (size_t)PAGE_HEADER_BYTES + page[26];
    for (size_t i = 0; i < page[26]; i++) {
        size += page[PAGE_HEADER_BYTES + i];
    }
    return size <= left ? size : 0;
}

static const char *read_vorbis_header(const uint8_t *page, size_t size, Shape *shape) {
    const uint8_t *packet = page + PAGE_HEADER_BYTES + page[26];
    if (page + size - packet < VORBIS_HEADER_BYTES || memcmp(packet, "\1vorbis", 7) != 0) {
        return "this Ogg file does not hold Vorbis sound; export it as Ogg Vorbis";
    }
    shape->channels = packet[11];
    shape->rate = (uint32_t)little(packet + 12, 4);
    shape->packet_frames_max = (1U << (packet[28] >> 4)) / 2;
    return NULL;
}

static uint32_t count_packets(const uint8_t *page) {
    uint32_t count = 0;
    for (size_t i = 0; i < page[26]; i++) {
        count += page[PAGE_HEADER_BYTES + i] < 255;
    }
    return count;
}

// A decoder goes on until the packets end, whatever length the last page gives. Without decoding
// them, their number still bounds what they can come to.
static bool is_length_believable(const Shape *shape, uint64_t packets) {
    return packets <= SPARE_PACKETS ||
           (packets - SPARE_PACKETS) * shape->packet_frames_max / BLOCK_RATIO_MAX <= shape->frames;
}

static const char *read_ogg(const Blob *file, Shape *shape) {
    uint32_t table[256];
    fill_sum_table(table);
    uint64_t packets = 0;
    for (size_t at = 0, size; (size = page_size(file->bytes + at, file->size - at)); at += size) {
        const uint8_t *page = file->bytes + at;
        const bool is_whole = memcmp(page, "OggS", 4) == 0 && page_sum_holds(table, page, size) &&
                              (at == 0 || !(page[5] & PAGE_IS_FIRST));
        const char *fault = !is_whole ? DAMAGED
                            : at == 0 ? read_vorbis_header(page, size, shape)
                                      : NULL;
        if (fault) {
            return fault;
        }
        packets += count_packets(page);
        if (page[5] & PAGE_IS_LAST) {
            shape->frames = little(page + 6, 8);
            shape->size = at + size;
            return is_length_believable(shape, packets)
                       ? NULL
                       : "this sound is much longer than it says; export it again";
        }
    }
    return CUT_SHORT;
}

static const char *read_shape(const Blob *file, Shape *shape) {
    const bool is_long = file->size >= 12;
    const bool is_wav =
        is_long && memcmp(file->bytes, "RIFF", 4) == 0 && memcmp(file->bytes + 8, "WAVE", 4) == 0;
    if (!is_wav && !(is_long && memcmp(file->bytes, "OggS", 4) == 0)) {
        return "this is not a WAV or Ogg Vorbis file, whatever its name; export it as one";
    }
    const char *fault = (is_wav ? read_wav : read_ogg)(file, shape);
    if (fault) {
        return fault;
    }
    if (shape->channels < 1 || shape->channels > CHANNELS_MAX || shape->rate < RATE_MIN ||
        shape->rate > RATE_MAX) {
        return "a sound has 1 to 8 channels, at 4,000 to 192,000 Hz; export it as stereo at "
               "48,000 Hz";
    }
    return shape->frames ? NULL : "this sound is empty; export it again";
}

Status sound_info_read(const Folder *folder, const char *path, double *seconds, Blob **bytes,
                       Error *error) {
    Blob *file = NULL;
    Shape shape = {0};
    Status status = folder_read(folder, path, &file, error);
    const char *fault = status == STATUS_OK ? read_shape(file, &shape) : NULL;
    if (fault) {
        status = error_set(error, STATUS_INVALID, "%s: %s", path, fault);
    }
    if (status == STATUS_OK && shape.size > 0 && shape.size < file->size) {
        Blob *measured = blob_create(file->bytes, shape.size); // A decoder would run on into more.
        blob_release(file);
        file = measured;
        status = file ? status : error_set(error, STATUS_NO_MEMORY, "no memory to read %s", path);
    }
    *seconds = status == STATUS_OK ? (double)shape.frames / shape.rate : 0;
    if (bytes) {
        *bytes = status == STATUS_OK ? blob_retain(file) : NULL;
    }
    blob_release(file);
    return status;
}
