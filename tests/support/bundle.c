#include "tests/support/bundle.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char MARK[] = "\n@@ ";

// Stripes, at one bit to a pixel.
static const uint8_t PNG[] = {
    0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44,
    0x52, 0x00, 0x00, 0x00, 0x20, 0x00, 0x00, 0x00, 0x20, 0x01, 0x00, 0x00, 0x00, 0x00, 0x5b,
    0x01, 0x47, 0x59, 0x00, 0x00, 0x00, 0x0f, 0x49, 0x44, 0x41, 0x54, 0x78, 0xda, 0x63, 0xf8,
    0x00, 0x04, 0x0c, 0x83, 0x97, 0x00, 0x00, 0x82, 0xcb, 0x78, 0x01, 0x22, 0x83, 0xae, 0x81,
    0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82};

static ScratchPath folder; // Global, as neither a fuzzer's entry point nor atexit takes a context.

static void remove_folder(void) {
    scratch_destroy(&folder);
}

static void make_folder(void) {
    folder = scratch_create();
    REQUIRE(atexit(remove_folder) == 0 && mkdir(scratch_path(&folder, "sub").text, 0700) == 0);
    scratch_write_bytes(&folder, "a.png", PNG, sizeof PNG);
    scratch_write(&folder, "b.svg",
                  "<svg width='32' height='32'><rect width='20' height='20'/></svg>");
}

static bool is_fit(const char *name) {
    if (strcmp(name, "a.png") == 0 || strcmp(name, "b.svg") == 0 || strcmp(name, "sub") == 0) {
        return false;
    }
    name += strncmp(name, "sub/", 4) == 0 ? 4 : 0;
    for (const char *letter = name; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && !strchr("@._-", *letter)) {
            return false;
        }
    }
    return name[0] && name[0] != '.';
}

// From its name to its last byte.
static void add_file(Bundle *bundle, const uint8_t *start, const uint8_t *end) {
    const uint8_t *name_end = memchr(start, '\n', (size_t)(end - start));
    if (!name_end || name_end - start >= BUNDLE_NAME_BYTES) {
        return;
    }
    char *name = bundle->names[bundle->count];
    memcpy(name, start, (size_t)(name_end - start));
    name[name_end - start] = '\0';
    if (is_fit(name)) {
        FILE *file = fopen(scratch_path(&folder, name).text, "wb");
        const size_t size = (size_t)(end - name_end) - 1;
        REQUIRE(file && fwrite(name_end + 1, 1, size, file) == size && fclose(file) == 0);
        bundle->count++;
    }
}

Bundle bundle_unpack(const uint8_t *data, size_t size) {
    if (!folder.text[0]) {
        make_folder();
    }
    Bundle bundle = {.folder = &folder};
    const size_t mark_size = strlen(MARK);
    for (size_t at = mark_size - 1; at < size && bundle.count < BUNDLE_FILES_MAX;) {
        const uint8_t *next = memmem(data + at, size - at, MARK, mark_size);
        const uint8_t *end = next ? next : data + size;
        add_file(&bundle, data + at, end);
        at = (size_t)(end - data) + mark_size;
    }
    return bundle;
}

void bundle_remove(const Bundle *bundle) {
    for (uint32_t i = 0; i < bundle->count; i++) {
        (void)remove(scratch_path(bundle->folder, bundle->names[i]).text); // Names may repeat.
    }
}

bool bundle_accepted(const Bundle *bundle, Status status, const Error *error) {
    bool is_clear = status == STATUS_OK || strstr(error->message, "a.png");
    for (uint32_t i = 0; i < bundle->count && !is_clear; i++) {
        is_clear = strstr(error->message, bundle->names[i]) != NULL;
    }
    if (!is_clear || status == STATUS_NO_MEMORY) {
        fprintf(stderr, "an unclear refusal: %s\n", error->message);
        abort();
    }
    return status == STATUS_OK;
}

void bundle_hear(void *context, const char *warning) {
    (void)context;
    REQUIRE(strlen(warning) > 1);
}
