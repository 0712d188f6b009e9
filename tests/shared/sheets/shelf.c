#include "tests/shared/sheets/shelf.h"

#include <stdio.h>
#include <string.h>

int shelf_set_up(void **state) {
    Shelf *shelf = *state = calloc(1, sizeof *shelf);
    assert_that(shelf);
    shelf->path = scratch_create();
    shelf_add_image(shelf, "a.png");
    return 0;
}

static void forget(Shelf *shelf) {
    sheet_destroy(shelf->sheet);
    catalog_destroy(shelf->catalog);
    folder_close(shelf->folder);
    *shelf = (Shelf){.path = shelf->path};
}

int shelf_tear_down(void **state) {
    Shelf *shelf = *state;
    forget(shelf);
    scratch_destroy(&shelf->path);
    free(shelf);
    return 0;
}

void shelf_add_image(Shelf *shelf, const char *name) {
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0d\0\0\0d\x08\x06\0\0\0\0\0\0\0"
                              "\0\0\0\0IDAT\0\0\0\0\0\0\0\0IEND\xae\x42\x60\x82";
    scratch_write_bytes(&shelf->path, name, png, sizeof png - 1);
}

void shelf_write(Shelf *shelf, const char *name, const char *text) {
    char *copy = strdup(text);
    assert_that(copy);
    for (char *at = strchr(copy, '\''); at; at = strchr(at, '\'')) {
        *at = '"';
    }
    scratch_write(&shelf->path, name, copy);
    free(copy);
}

static void note(void *context, const char *message) {
    Shelf *shelf = context;
    const size_t used = strlen(shelf->warnings);
    snprintf(shelf->warnings + used, sizeof shelf->warnings - used, "%s\n", message);
}

static void reopen(Shelf *shelf) {
    forget(shelf);
    assert_ok(folder_open(shelf->path.text, &shelf->folder, &shelf->error), &shelf->error);
}

Status shelf_read(Shelf *shelf, const char *name) {
    reopen(shelf);
    return sheet_read(shelf->folder, name, (SheetWarnings){note, shelf}, &shelf->sheet,
                      &shelf->error);
}

Status shelf_list(Shelf *shelf) {
    reopen(shelf);
    return catalog_create_warning(shelf->folder, note, shelf, &shelf->catalog, &shelf->error);
}

const Sheet *shelf_sheet(Shelf *shelf, const char *name, const char *text) {
    shelf_write(shelf, name, text);
    assert_ok(shelf_read(shelf, name), &shelf->error);
    assert_that(shelf->sheet);
    return shelf->sheet;
}
