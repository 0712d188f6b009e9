// Saved jugglers, and the actions and timers that are running.
#include "server/sim/action_parts.h"
#include "server/sim/save_parts.h"

#define CLOCK_MAX (ACTION_ENDLESS / 2)
#define MEMORY_MAX 1e30

void save_write_jugglers(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    (void)encoder;
    writer_array(writer, scene->jugglers.count);
    for (uint32_t i = 0; i < scene->jugglers.count; i++) {
        const Juggler *juggler = &scene->jugglers.items[i];
        writer_array(writer, 3);
        save_write_blob_text(writer, juggler->name);
        writer_number(writer, juggler->speed);
        writer_bool(writer, juggler->paused);
    }
}

void save_read_jugglers(SceneDecoder *decoder, Reader *reader) {
    Scene *scene = decoder->scene;
    for (Reader list = reader_array(reader); save_has_more(&list);) {
        Reader values = reader_array(&list);
        const char *name = save_read_text(decoder, &values);
        const JugglerId expected = scene->jugglers.count + 1;
        JugglerId id = 0;
        if (save_check(decoder, reader, juggler_named(scene, name, &id, &decoder->attempt))) {
            *reader->failed |= id != expected;
            scene->jugglers.items[id - 1].speed = reader_within(&values, 0, JUGGLER_SPEED_MAX);
            scene->jugglers.items[id - 1].paused = reader_bool(&values);
        }
    }
}

typedef void TextureVisitor(void *context, uint32_t place);

// An animation that will put a texture back keeps its number in the run's memory. This visits the
// place of each that is under way at `time`.
static void visit_textures(const Action *action, int64_t time, uint32_t place,
                           TextureVisitor *visit, void *context) {
    if (!(action->fields & FIELD_OF_WORD(WORD_TEXTURE)) || time < 0 || time >= action->duration) {
        return;
    }
    if (action->kind == ACTION_ANIMATE && action->restore) {
        visit(context, place);
    }
    for (uint32_t i = 0; action_has_parts(action) && i < action->count; i++) {
        const Part *part = &action->parts[i];
        const bool repeats = action->kind == ACTION_REPEAT;
        visit_textures(part->action, repeats ? time % part->action->duration : time - part->start,
                       place, visit, context);
        place += action->kind == ACTION_GROUP ? part->action->memory : 0;
    }
}

static void count_texture(void *count, uint32_t place) {
    (void)place;
    ++*(size_t *)count;
}

typedef struct {
    const SaveHooks *hooks;
    const Run *run;
    Writer *writer;
} TextureWriting;

static void write_texture(void *context, uint32_t place) {
    const TextureWriting *writing = context;
    save_write_name(writing->hooks, NAME_TEXTURE, (uint32_t)writing->run->memory[place],
                    writing->writer);
}

typedef struct {
    SceneDecoder *decoder;
    Run *run;
    Reader names;
} TextureReading;

static void read_texture(void *context, uint32_t place) {
    TextureReading *reading = context;
    reading->run->memory[place] = save_read_name(reading->decoder, NAME_TEXTURE, &reading->names);
}

static void write_doubles(Writer *writer, const double *values, size_t count) {
    writer_array(writer, count);
    for (size_t i = 0; i < count; i++) {
        writer_wide_number(writer, values[i]);
    }
}

static void read_doubles(Reader *reader, double *values, size_t count) {
    Reader list = reader_array(reader);
    for (size_t i = 0; i < count; i++) {
        values[i] = reader_double(&list);
        *reader->failed |= fabs(values[i]) > MEMORY_MAX;
    }
}

static void write_run(SceneEncoder *encoder, const Run *run, Writer *writer) {
    writer_array(writer, 12);
    writer_uint(writer, run->id);
    writer_uint(writer, run->node ? run->node->id : 0);
    scene_encoder_write_action(encoder, run->action, writer);
    writer_uint(writer, run->juggler);
    save_write_blob_text(writer, run->key);
    writer_int(writer, run->clock);
    writer_int(writer, run->played);
    writer_int(writer, run->wake);
    writer_uint(writer, run->lost);
    write_doubles(writer, run->shift, ADDITIVE_FIELDS);
    write_doubles(writer, run->memory, run->action->memory);
    size_t count = 0;
    visit_textures(run->action, run->played, 0, count_texture, &count);
    writer_array(writer, count);
    visit_textures(run->action, run->played, 0, write_texture,
                   &(TextureWriting){&encoder->hooks, run, writer});
}

void save_write_runs(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    writer_array(writer, 1 + (size_t)scene->run_count);
    writer_uint(writer, scene->last_run);
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        if (scene->runs.items[i].run) {
            write_run(encoder, scene->runs.items[i].run, writer);
        }
    }
}

// A timer has no node, so it can only wait and call.
static bool is_timer(const Action *action) {
    const Action *once = action->kind == ACTION_REPEAT ? action->parts[0].action : action;
    return once->kind == ACTION_SEQUENCE && once->count == 2 &&
           once->parts[0].action->kind == ACTION_WAIT && once->parts[1].action->kind == ACTION_CALL;
}

// NULL, failing the reader, if there cannot be such a run.
static Run *start_run(SceneDecoder *decoder, Reader *values, RunId last) {
    Scene *scene = decoder->scene;
    RunId id = (RunId)reader_int(values, (int64_t)scene->last_run + 1, (int64_t)last);
    const NodeId owner = reader_uint32(values);
    Node *node = state_find_node(scene, owner);
    Action *action = scene_decoder_read_action(decoder, values);
    RunOptions options = {.juggler = (JugglerId)reader_int(values, 0, scene->jugglers.count)};
    options.key = reader_skip_nil(values) ? NULL : save_read_text(decoder, values);
    if (*values->failed || !(node || (!owner && !options.key && is_timer(action)))) {
        *values->failed = true;
        return NULL;
    }
    scene->last_run = id - 1; // The next run takes the id after this.
    const Status status = runner_add(scene, node, action, options, &id, &decoder->attempt);
    return save_check(decoder, values, status) ? scene->runs.items[scene->runs.count - 1].run
                                               : NULL;
}

static void read_progress(SceneDecoder *decoder, Run *run, Reader *values) {
    const int64_t rate = decoder->scene->options.tick_rate;
    run->clock = reader_int(values, 0, CLOCK_MAX);
    run->played = reader_int(values, -1, (run->clock + rate - 1) / rate);
    run->wake = reader_int(values, -GAME_TICK_RATE_MAX, INT64_MAX);
    run->lost = reader_uint64(values);
    *values->failed |= run->played >= run->action->duration;
    read_doubles(values, run->shift, ADDITIVE_FIELDS);
    read_doubles(values, run->memory, run->action->memory);
    visit_textures(run->action, run->played, 0, read_texture,
                   &(TextureReading){decoder, run, reader_array(values)});
}

void save_read_runs(SceneDecoder *decoder, Reader *reader) {
    Reader list = reader_array(reader);
    const RunId last = (RunId)reader_int(&list, 0, INT64_MAX / 2);
    while (save_has_more(&list)) {
        Reader values = reader_array(&list);
        Run *run = start_run(decoder, &values, last);
        if (run) {
            read_progress(decoder, run, &values);
        }
    }
    decoder->scene->last_run = last;
}
