// A scratch folder of sheets, and what is read from it.
#pragma once

#include "shared/sheets/sheet.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    ScratchPath path;
    Folder *folder;
    Sheet *sheet;
    Catalog *catalog;
    Error error;
    char warnings[4096]; // Of the last reading, a line each.
} Shelf;

int shelf_set_up(void **state); // With "a.png", of 100 x 100.
int shelf_tear_down(void **state);
#define shelf_test(test) cmocka_unit_test_setup_teardown(test, shelf_set_up, shelf_tear_down)

void shelf_add_image(Shelf *shelf, const char *name); // Only the header of a 100 x 100 PNG.
void shelf_write(Shelf *shelf, const char *name, const char *text); // Turns each ' into ".

// Each replaces what was read before.
Status shelf_read(Shelf *shelf, const char *name);
Status shelf_list(Shelf *shelf);
const Sheet *shelf_sheet(Shelf *shelf, const char *name, const char *text); // Must be a sheet.
