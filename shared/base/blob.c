#include "shared/base/blob.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/hash.h"

Blob *blob_create(const void *bytes, size_t size) {
    Blob *blob = size < UINT32_MAX ? malloc(sizeof *blob + size + 1) : NULL;
    if (!blob) {
        return NULL;
    }
    *blob = (Blob){.owners = 1, .size = (uint32_t)size, .hash = hash_add_bytes(0, bytes, size)};
    if (size > 0) {
        memcpy(blob->bytes, bytes, size);
    }
    blob->bytes[size] = 0;
    return blob;
}

Blob *blob_retain(Blob *blob) {
    if (blob) {
        blob->owners++;
    }
    return blob;
}

void blob_release(Blob *blob) {
    if (blob && --blob->owners == 0) {
        free(blob);
    }
}

bool blob_equal(const Blob *a, const Blob *b) {
    return a == b || (a && b && a->hash == b->hash && a->size == b->size &&
                      memcmp(a->bytes, b->bytes, a->size) == 0);
}
