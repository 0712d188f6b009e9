#include <string.h>
#include <strings.h>

#include "shared/content/packed.h"
#include "shared/tiled/readers.h"

typedef struct {
    uint32_t *gids;
    size_t wanted;
    size_t count; // May pass `wanted`; the rest are only counted.
} Cells;

static void add(Cells *cells, uint32_t gid) {
    if (cells->count < cells->wanted) {
        cells->gids[cells->count] = gid;
    }
    cells->count++;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\t' || *text == '\r') {
        text++;
    }
    return text;
}

static void decode_csv(Loader *loader, Element holder, const char *text, Cells *cells) {
    for (text = skip_spaces(text); *text;) {
        // Some exporters write a flipped gid as a signed number.
        const bool is_negative = *text == '-';
        const char *digits = text + is_negative, *end = digits;
        uint64_t gid = 0;
        for (; *end >= '0' && *end <= '9' && gid <= UINT32_MAX; end++) {
            gid = gid * 10 + (uint64_t)(*end - '0');
        }
        text = skip_spaces(end);
        if (end == digits || gid > (is_negative ? MAP_GID_FLIP_X : UINT32_MAX) ||
            (*text && *text != ',')) {
            element_fail(loader, holder, STATUS_INVALID,
                         "cell %zu is not a gid; write whole numbers below 2^32, between commas",
                         cells->count + 1);
            return;
        }
        add(cells, (uint32_t)(is_negative ? 0 - gid : gid));
        text = skip_spaces(text + (*text == ','));
    }
}

static void decode_base64(Loader *loader, Element holder, const char *text, const char *compression,
                          Cells *cells) {
    static const char *const NAMES[] = {[PACKING_NONE] = "",
                                        [PACKING_ZLIB] = "zlib",
                                        [PACKING_GZIP] = "gzip",
                                        [PACKING_ZSTD] = "zstd"};
    Packing packing = PACKING_NONE;
    while (packing < COUNT_OF(NAMES) && strcasecmp(NAMES[packing], compression) != 0) {
        packing++;
    }
    if (packing == COUNT_OF(NAMES)) {
        element_fail(loader, holder, STATUS_INVALID,
                     "compression \"%s\" is unknown; use zlib, gzip, zstd or none", compression);
        return;
    }
    Blob *packed, *plain = NULL;
    Error cause;
    Status status = packed_from_base64(text, strlen(text), &packed, &cause);
    if (status == STATUS_OK) {
        status =
            packed_expand(packing, packed->bytes, packed->size, cells->wanted * 4, &plain, &cause);
    }
    if (status != STATUS_OK) {
        element_fail(loader, holder, status, "its %zu cells cannot be read: %s", cells->wanted,
                     cause.message);
    }
    for (size_t i = 0; plain && i + 4 <= plain->size; i += 4) {
        const uint8_t *bytes = plain->bytes + i;
        add(cells, bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                       (uint32_t)bytes[3] << 24);
    }
    blob_release(plain);
    blob_release(packed);
}

static void decode_items(Loader *loader, Element holder, Cells *cells) {
    ElementList list = element_list(holder, "tile", "data");
    for (Element item; element_next(loader, &list, &item);) {
        const double gid =
            element_number(loader, item, item.xml ? "gid" : NULL, 0, INT32_MIN, UINT32_MAX);
        add(cells, (uint32_t)(int64_t)gid);
    }
}

void cell_data_decode(Loader *loader, Element format, Element holder, uint32_t width,
                      uint32_t height, uint32_t *gids) {
    const char *encoding = element_peek(format, "encoding");
    const char *compression = element_peek(format, "compression");
    const char *text = holder.xml ? holder.xml->text : element_peek(holder, "data");
    encoding = encoding ? encoding : "";
    Cells cells = {gids, (size_t)width * height, 0};
    if (!text || (holder.xml && !*encoding)) {
        decode_items(loader, holder, &cells);
    } else if (strcasecmp(encoding, "base64") == 0) {
        decode_base64(loader, holder, text, compression ? compression : "", &cells);
    } else if (!*encoding || strcasecmp(encoding, "csv") == 0) {
        decode_csv(loader, holder, text, &cells);
    } else {
        element_fail(loader, holder, STATUS_INVALID,
                     "encoding \"%s\" is unknown; use csv or base64", encoding);
    }
    if (cells.count != cells.wanted) {
        element_fail(
            loader, holder, STATUS_INVALID,
            "there are %zu cells where %u x %u needs %zu; restore the file, or mend the size",
            cells.count, width, height, cells.wanted);
    }
}
