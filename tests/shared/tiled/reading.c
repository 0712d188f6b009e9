#include "tests/shared/tiled/reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int reading_setup(void **state) {
    Reading *reading = calloc(1, sizeof *reading);
    assert_that(reading);
    reading->folder = scratch_create();
    reading_write_image(reading, "tiles.svg", 512, 256);
    *state = reading;
    return 0;
}

int reading_teardown(void **state) {
    Reading *reading = *state;
    map_destroy(reading->map);
    scratch_destroy(&reading->folder);
    free(reading);
    return 0;
}

void reading_write(Reading *reading, const char *name, const char *text) {
    char *copy = strdup(text);
    assert_that(copy);
    for (char *next = copy; *next; next++) {
        *next = *next == '\'' ? '"' : *next;
    }
    remove(scratch_path(&reading->folder, name).text); // Rewriting in place waits for the disk.
    scratch_write(&reading->folder, name, copy);
    free(copy);
}

void reading_write_image(Reading *reading, const char *name, int width, int height) {
    char text[128];
    snprintf(text, sizeof text, "<svg width='%d' height='%d'/>", width, height);
    reading_write(reading, name, text);
}

static void note_warning(void *context, const char *message) {
    Reading *reading = context;
    const size_t used = strlen(reading->warnings);
    snprintf(reading->warnings + used, sizeof reading->warnings - used, "%s\n", message);
}

Status reading_try(Reading *reading, const char *name) {
    map_destroy(reading->map);
    reading->map = NULL;
    reading->warnings[0] = reading->error.message[0] = '\0';
    Folder *folder;
    assert_ok(folder_open(reading->folder.text, &folder, &reading->error), &reading->error);
    const Status status =
        map_load(folder, name, note_warning, reading, &reading->map, &reading->error);
    folder_close(folder);
    assert_int_equal(status == STATUS_OK, reading->map != NULL);
    return status;
}

const Map *reading_load(Reading *reading, const char *name) {
    assert_ok(reading_try(reading, name), &reading->error);
    assert_that(reading->map);
    return reading->map;
}

static const char *write_map(Reading *reading, const char *text) {
    const char *name = *text == '<' ? "m.tmx" : "m.tmj";
    reading_write(reading, name, text);
    return name;
}

const Map *reading_accept(Reading *reading, const char *text) {
    return reading_load(reading, write_map(reading, text));
}

void reading_refuse(Reading *reading, const char *text, Status status, const char *message) {
    const Status actual = reading_try(reading, write_map(reading, text));
    assert_contains(reading->error.message, message);
    assert_int_equal(actual, status);
}

const MapProperty *reading_property(MapProperties properties, const char *name) {
    const MapProperty *property = map_property(properties, name);
    assert_that(property);
    return property;
}
