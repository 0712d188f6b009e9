// Emitters of every format, as a bundle: read, sent as a server would, drawn, and saved as the
// editor would.
#include "client/editor/recipe_file.h"
#include "shared/content/emitter_shelf.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/viewing.h"

enum { DRAWN_PARTICLES_MAX = 200, DRAWN_EVERY = 16 }; // More would only slow the search.

// What a server accepts, a client must.
static void check_declaration(const EmitterShelf *shelf, const Catalog *catalog, const char *path) {
    char name[BUNDLE_NAME_BYTES];
    snprintf(name, sizeof name, "%s", emitter_last_part(path));
    *strrchr(name, '.') = '\0';
    uint8_t bytes[2 * BUNDLE_NAME_BYTES];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_string(&writer, name);
    const Description description = {bytes, writer.size, catalog_lookup(catalog),
                                     emitter_shelf_lookup(shelf)};
    Blob *declared = NULL;
    Error error;
    Emitter received;
    if (emitter_declare(&description, 1, NULL, &declared, &error) == STATUS_OK) {
        REQUIRE(emitter_decode(declared, &received));
        REQUIRE(emitter_most_alive(&received) <= EMITTER_ALIVE_MAX);
    }
    blob_release(declared);
}

// What the editor saves, it must be able to open.
static void check_saving(const Bundle *bundle) {
    Recipe recipe;
    Error error;
    if (recipe_file_read(scratch_path(bundle->folder, bundle->names[0]).text, &recipe, &error) !=
        STATUS_OK) {
        return;
    }
    char *text = recipe_text(&recipe);
    REQUIRE(text);
    const ScratchPath saved = scratch_write(bundle->folder, "saved copy.json", text);
    if (recipe_file_read(saved.text, &recipe, &error) != STATUS_OK) {
        fprintf(stderr, "%s\n%s", error.message, text);
        abort();
    }
    REQUIRE(remove(saved.text) == 0);
    free(text);
}

static void check_first(const Bundle *bundle, const Folder *folder, const Catalog *catalog,
                        const EmitterShelf *shelf, bool is_drawn) {
    EmitterSummary summary;
    bool is_meant = false;
    Error error;
    if (emitter_summarise(folder, bundle->names[0], (EmitterWarnings){0}, &summary, &is_meant,
                          &error) != STATUS_OK) {
        return;
    }
    check_declaration(shelf, catalog, bundle->names[0]);
    if (is_drawn && emitter_most_alive(&summary.emitter) <= DRAWN_PARTICLES_MAX) {
        check_saving(bundle);
        viewing_draw(bundle);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Bundle bundle = bundle_unpack(data, size);
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    EmitterShelf *shelf = NULL;
    Error error;
    REQUIRE(folder_open(bundle.folder->text, &folder, &error) == STATUS_OK);
    if (bundle_accepted(&bundle, catalog_create(folder, &catalog, &error), &error) &&
        bundle_accepted(&bundle,
                        emitter_shelf_create(folder, catalog_lookup(catalog), &shelf, &error),
                        &error)) {
        emitter_shelf_warn(shelf, bundle_hear, NULL);
        check_first(&bundle, folder, catalog, shelf, size % DRAWN_EVERY == 0);
    }
    emitter_shelf_destroy(shelf);
    catalog_destroy(catalog);
    folder_close(folder);
    bundle_remove(&bundle);
    return 0;
}
