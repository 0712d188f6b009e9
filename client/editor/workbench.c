// The editor's life, and its dealings with the file.
#include <stdarg.h>

#include "client/editor/workbench_parts.h"
#include "shared/base/utf8.h"
#include "shared/content/designer.h"

static const double LOOK_SECONDS = 0.25;
static const Box SIGHT = {-320, -300, 320, 300}; // What fits beside the panel at full size.

// A new emitter is a fountain, so that each control has something to show.
static Emitter first_emitter(void) {
    Emitter emitter = emitter_keys_defaults();
    emitter.birth_rate = 120;
    emitter.lifetime = 1.6F;
    emitter.size[0] = emitter.size[1] = 6;
    emitter.angle = 1.57F;
    emitter.angle_range = 0.6F;
    emitter.speed = 320;
    emitter.speed_range = 120;
    emitter.acceleration[1] = -360;
    emitter.blend = BLEND_ADD;
    emitter.alpha_sequence = (EmitterSequence){2, {0.6F, 1}, {{1}, {0}}};
    emitter.color_sequence = (EmitterSequence){2, {0, 1}, {{1, 1, 0.6F}, {1, 0.2F, 0}}};
    return emitter;
}

static const char *name_of(const Workbench *bench) {
    return emitter_last_part(bench->path.text);
}

Status workbench_create(const char *path, Exhibit *exhibit, Showing *showing, Workbench **out,
                        Error *error) {
    REQUIRE(exhibit->kind == &EXHIBIT_EMITTER);
    Workbench *bench = *out = calloc(1, sizeof *bench);
    if (!bench) {
        return exhibit_no_memory(exhibit, error);
    }
    bench->exhibit = exhibit;
    bench->showing = showing;
    utf8_copy(bench->path.text, sizeof bench->path.text, path);
    bench->seen = bench->stamp = recipe_file_stamp(path);
    exhibit_emitter_recipe(exhibit, &bench->played);
    // Read again after the stamp, as the file may have changed while the window was opening.
    if (recipe_file_read(path, &bench->saved, error) != STATUS_OK) {
        bench->saved = bench->played;
        bench->stamp = (FileStamp){0};
    }
    if (!exhibit->facts && bench->stamp.size == 0) {
        bench->saved.emitter = first_emitter();
        workbench_say(bench, false, "%s is a new emitter. Saving makes the file.", name_of(bench));
    } else if (designer_is_file(path)) {
        workbench_say(bench, false, "Saving leaves %s alone, and makes a JSON file beside it.",
                      name_of(bench));
    }
    bench->history.steps[0] = bench->saved;
    exhibit->bounds = SIGHT;
    showing_set_panel(showing,
                      (ShowingPanel){workbench_draw, bench, (float)PANEL_WIDTH / WORKBENCH_WIDTH});
    return STATUS_OK;
}

void workbench_destroy(Workbench *bench) {
    if (bench) {
        showing_set_panel(bench->showing, (ShowingPanel){0});
        free(bench);
    }
}

bool workbench_is_done(const Workbench *bench) {
    return bench->is_done;
}

const Recipe *workbench_recipe(const Workbench *bench) {
    return history_present(&bench->history);
}

const char *workbench_notice(const Workbench *bench) {
    return bench->notice.message;
}

const Spot *workbench_spots(const Workbench *bench, uint32_t *count) {
    *count = bench->spot_count;
    return bench->spots;
}

void workbench_say(Workbench *bench, bool is_trouble, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(bench->notice.message, sizeof bench->notice.message, format, values);
    va_end(values);
    bench->is_trouble = is_trouble;
}

bool workbench_change(Workbench *bench, const Recipe *recipe) {
    Error error;
    const bool is_sound = history_change(&bench->history, recipe, &error) == STATUS_OK;
    workbench_say(bench, !is_sound, "%s", is_sound ? "" : error.message);
    return is_sound;
}

bool workbench_has_changes(const Workbench *bench) {
    return !history_same(workbench_recipe(bench), &bench->saved);
}

void workbench_save(Workbench *bench, bool overwrites) {
    const bool is_foreign = designer_is_file(bench->path.text);
    const FileStamp now = recipe_file_stamp(bench->path.text);
    const bool is_there = !is_foreign && !recipe_file_same_stamp(now, (FileStamp){0});
    const bool is_as_left = is_there && recipe_file_same_stamp(now, bench->stamp);
    bench->asking = is_there && !is_as_left && !overwrites ? ASKING_CONFLICT : ASKING_NOTHING;
    if (bench->asking) {
        return;
    }
    Error error;
    DiskPath path = bench->path;
    Status status =
        is_foreign ? recipe_file_name_beside(bench->path.text, &path, &error) : STATUS_OK;
    // Saving the same twice must not push the older version out of the backup.
    if (status == STATUS_OK && (!is_as_left || workbench_has_changes(bench))) {
        status = recipe_file_write(path.text, workbench_recipe(bench), &error);
    }
    if (status != STATUS_OK) {
        bench->quits_once_saved = false;
        workbench_say(bench, true, "%s", error.message);
        return;
    }
    bench->path = path;
    bench->saved = *workbench_recipe(bench);
    bench->seen = bench->stamp = recipe_file_stamp(path.text);
    bench->is_done = bench->quits_once_saved;
    workbench_say(bench, false, "Saved %s.", name_of(bench));
    if (is_foreign) {
        log_write(bench->exhibit->log, LOG_INFO, "saved as %s", path.text);
    }
}

void workbench_load(Workbench *bench) {
    const FileStamp stamp = recipe_file_stamp(bench->path.text);
    Recipe recipe;
    Error error;
    history_close(&bench->history);
    if (recipe_file_read(bench->path.text, &recipe, &error) != STATUS_OK) {
        workbench_say(bench, true, "%s", error.message);
    } else if (workbench_change(bench, &recipe)) {
        bench->saved = recipe;
        bench->seen = bench->stamp = stamp;
        workbench_say(bench, false, "Loaded %s, which changed on disk. Undo goes back.",
                      name_of(bench));
    }
    history_close(&bench->history);
    bench->spot_count = 0; // They may name keyframes that have gone.
}

static void look_at_file(Workbench *bench) {
    const FileStamp now = recipe_file_stamp(bench->path.text);
    if (recipe_file_same_stamp(now, bench->seen)) {
        return;
    }
    bench->seen = now;
    if (workbench_has_changes(bench)) {
        workbench_say(bench, true, "%s has changed on disk, and here too.", name_of(bench));
    } else {
        workbench_load(bench);
    }
}

void workbench_advance(Workbench *bench, double seconds) {
    bench->since_look += seconds;
    if (bench->since_look >= LOOK_SECONDS && !bench->held.kind && !bench->typing.control) {
        bench->since_look = 0;
        look_at_file(bench);
    }
    if (!history_same(workbench_recipe(bench), &bench->played)) {
        Error error;
        bench->played = *workbench_recipe(bench);
        if (exhibit_emitter_play(bench->exhibit, showing_stage(bench->showing), &bench->played,
                                 &error) != STATUS_OK) {
            workbench_say(bench, true, "%s", error.message);
        }
    }
}
