// Snapshots go into a mirror, whose pictures are laid out, drawn, heard and tapped.
#include <stdlib.h>

#include "client/draw/figures.h"
#include "client/draw/quad_list.h"
#include "client/draw/stage_overlay.h"
#include "client/mirror/mirror.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/script/screen.h"
#include "tests/fuzz/script/script.h"

enum { TICK_RATE = 60, FRAMES_MAX = 12, DEPTH_MAX = 128 };
enum { DRAW = CHANNEL_COUNT, DRAW_LATER, RESIZE, TOUCH, ACTION_COUNT };

static const char *const TEXTURES[] = {"dot", "tiles", "absent"};
static const GameInfo GAME = {.width = 64, .height = 48, .tick_rate = TICK_RATE};

static Screen screen;
static Speaker *speaker;

typedef struct {
    Mirror *mirror;
    Ui *ui;
    uint32_t frames;
} Session;

static void check_gesture(void *context, const Gesture *gesture) {
    (void)context;
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    gesture_write(gesture, &writer);
    REQUIRE(!writer.failed);
}

// Other renderers get shapes as meshes, which are made here and then thrown away.
static void cut_meshes(void *context, const StageParts *parts) {
    (void)context;
    Batch *batch = &parts->canvas->batch;
    QuadList quads = {0};
    batch->recording = &quads;
    batch->is_software = false;
    for (uint32_t i = 0; i < parts->layout->placed.count; i++) {
        const Placed *placed = &parts->layout->placed.items[i];
        if (placed->node->appearance.declared[DECLARED_SHAPE]) {
            figures_draw_node(parts->canvas, placed);
        }
    }
    batch_flush(batch);
    batch->recording = NULL;
    batch->is_software = true;
    quad_list_free(&quads);
}

static void draw(Session *session, double ticks_ahead) {
    const double tick = mirror_stats(session->mirror).newest_tick + ticks_ahead;
    const Picture picture = mirror_sample(session->mirror, tick);
    for (uint32_t i = 0; i < picture.count; i++) {
        for (uint32_t at = i, depth = 1; at != PICTURE_NO_PARENT; depth++) {
            const uint32_t parent = picture.nodes[at]->parent;
            REQUIRE(depth <= DEPTH_MAX && (parent < at || parent == PICTURE_NO_PARENT));
            at = parent;
        }
    }
    screen.overlay = cut_meshes;
    stage_draw(screen.stage, &picture);
    SDL_RenderFlush(screen.renderer);
    ui_update(session->ui, session->frames / 10.0);
    const Sight sight = {{32, 24}, {64, 48}};
    speaker_play(speaker, &picture, &(Listener){sight, sight});
}

static void take_step(Session *session, ScriptStep step) {
    step.action %= ACTION_COUNT;
    if (step.action == CHANNEL_SNAPSHOT) {
        const TransportEvent event = script_message(&step, 1);
        MirrorReceipt receipt;
        ui_look_away(session->ui);
        if (event.bytes && mirror_receive(session->mirror, event.bytes, event.size, &receipt)) {
            REQUIRE(!receipt.completes_tick);
        }
        free((void *)event.bytes);
    } else if (step.action == RESIZE) {
        stage_set_size(screen.stage, 1U << step.argument % 8 * 2, 1U << step.argument / 8 % 8 * 2,
                       (ScaleMode)(step.argument / 64));
    } else if (step.action == TOUCH) {
        SDL_Event events[SCREEN_EVENTS];
        screen_make_events(step.argument, events);
        for (int i = 0; i < SCREEN_EVENTS; i++) {
            ui_handle(session->ui, &events[i]);
        }
    } else if (step.action >= DRAW && session->frames++ < FRAMES_MAX) {
        draw(session, step.action == DRAW ? (step.argument - 4) / 2.0 : step.argument);
    }
}

static void close_speaker(void) {
    speaker_destroy(speaker);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    screen_open(&screen);
    SDL_SetHintWithPriority(SDL_HINT_AUDIODRIVER, "dummy", SDL_HINT_OVERRIDE);
    speaker = speaker_create(&(SpeakerOptions){screen.folder, .volume_percent = 100});
    REQUIRE(speaker);
    while (!speaker_has_loaded(speaker)) {
        SDL_Delay(1);
    }
    return atexit(close_speaker);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    REQUIRE(stage_set_texture_names(screen.stage, TEXTURES, COUNT_OF(TEXTURES), &error) ==
            STATUS_OK);
    Session session = {.mirror = mirror_create(TICK_RATE),
                       .ui = ui_create(&(UiOptions){screen.stage, &GAME, check_gesture, NULL})};
    Script script = {data, size};
    for (ScriptStep step; script_next(&script, &step);) {
        take_step(&session, step);
    }
    ui_destroy(session.ui);
    screen_clear(&screen);
    mirror_destroy(session.mirror);
    return 0;
}
