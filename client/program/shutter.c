#include "client/program/shutter.h"

#include <signal.h>
#include <stdlib.h>
#include <uv.h>

struct Shutter {
    uv_loop_t loop;
    uv_signal_t watcher;
    bool is_pressed;
};

static void on_signal(uv_signal_t *watcher, int number) {
    (void)number;
    Shutter *shutter = watcher->data;
    shutter->is_pressed = true;
}

Shutter *shutter_create(void) {
    Shutter *shutter = calloc(1, sizeof *shutter);
    if (!shutter || uv_loop_init(&shutter->loop) != 0) {
        free(shutter);
        return NULL;
    }
    uv_signal_init(&shutter->loop, &shutter->watcher);
    shutter->watcher.data = shutter;
    uv_signal_start(&shutter->watcher, on_signal, SIGUSR1);
    return shutter;
}

void shutter_destroy(Shutter *shutter) {
    if (!shutter) {
        return;
    }
    uv_close((uv_handle_t *)&shutter->watcher, NULL);
    uv_run(&shutter->loop, UV_RUN_DEFAULT);
    uv_loop_close(&shutter->loop);
    free(shutter);
}

bool shutter_take_press(Shutter *shutter) {
    if (!shutter) {
        return false;
    }
    shutter->is_pressed = false;
    uv_run(&shutter->loop, UV_RUN_NOWAIT);
    return shutter->is_pressed;
}
