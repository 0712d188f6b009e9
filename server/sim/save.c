#include <string.h>

#include "server/sim/save_parts.h"
#include "shared/base/utf8.h"

enum { SCENE_FORMAT = 1, ACTION_TABLE_BYTES_MAX = 1 << 30 };

typedef struct {
    const char *name; // For messages.
    void (*write)(SceneEncoder *encoder, const Scene *scene, Writer *writer);
    void (*read)(SceneDecoder *decoder, Reader *reader);
} ScenePart;

SceneEncoder *scene_encoder_create(const SaveHooks *hooks) {
    SceneEncoder *encoder = malloc(sizeof *encoder);
    if (encoder) {
        *encoder = (SceneEncoder){.hooks = *hooks, .table = writer_growing(ACTION_TABLE_BYTES_MAX)};
    }
    return encoder;
}

void scene_encoder_destroy(SceneEncoder *encoder) {
    if (encoder) {
        free(encoder->table.bytes);
        array_free(&encoder->ends);
        array_free(&encoder->known);
        id_map_free(&encoder->by_content);
        id_map_free(&encoder->by_address);
        free(encoder);
    }
}

SceneDecoder *scene_decoder_create(const SaveHooks *hooks) {
    SceneDecoder *decoder = calloc(1, sizeof *decoder);
    if (decoder) {
        decoder->hooks = *hooks;
    }
    return decoder;
}

void scene_decoder_destroy(SceneDecoder *decoder) {
    if (!decoder) {
        return;
    }
    for (uint32_t i = 0; i < decoder->actions.count; i++) {
        action_release(decoder->actions.items[i]);
    }
    array_free(&decoder->actions);
    array_free(&decoder->text);
    free(decoder);
}

bool save_check(SceneDecoder *decoder, Reader *reader, Status status) {
    if (status != STATUS_OK && !*reader->failed) {
        decoder->status = status;
        decoder->error = decoder->attempt;
        *reader->failed = true;
    }
    return status == STATUS_OK;
}

void save_refuse_memory(SceneDecoder *decoder, Reader *reader) {
    save_check(decoder, reader,
               error_set(&decoder->attempt, STATUS_NO_MEMORY, "no memory to restore the scene"));
}

void save_write_text(Writer *writer, const char *text) {
    const size_t size = text ? strlen(text) : 0;
    if (!text) {
        writer_nil(writer);
    } else if (utf8_is_valid(text, size)) {
        writer_text(writer, text, size);
    } else {
        writer_binary(writer, text, size);
    }
}

const char *save_read_text(SceneDecoder *decoder, Reader *reader) {
    msgpack_object_str text;
    if (reader_peek(reader) == MSGPACK_OBJECT_BIN) {
        const msgpack_object_bin bytes = reader_binary(reader);
        text = (msgpack_object_str){bytes.size, bytes.ptr};
    } else {
        text = reader_text(reader);
    }
    if (!array_reserve(&decoder->text, (size_t)text.size + 1)) {
        save_refuse_memory(decoder, reader);
        return "";
    }
    *reader->failed |= memchr(text.ptr, 0, text.size) != NULL;
    memcpy(decoder->text.items, text.ptr, text.size);
    decoder->text.items[text.size] = '\0';
    return decoder->text.items;
}

void save_write_name(const SaveHooks *hooks, NameKind kind, uint32_t number, Writer *writer) {
    if (number == 0 && kind <= NAME_HANDLER) {
        writer_nil(writer);
        return;
    }
    const char *name = hooks->name_of ? hooks->name_of(hooks->context, kind, number) : NULL;
    if (name) {
        save_write_text(writer, name);
    } else {
        writer_uint(writer, number);
    }
}

static Status refuse_name(NameKind kind, const char *name, Error *error) {
    static const char *const words[][2] = {
        [NAME_TEXTURE] = {"texture", "put its image back"},
        [NAME_HANDLER] = {"handler", "keep a function of `game` by that name, even an empty one"},
        [NAME_CATEGORY] = {"category", "put it back in game.categories"},
        [NAME_STICK] = {"stick", "put it back in game.inputs"},
        [NAME_BUTTON] = {"button", "put it back in game.inputs"},
    };
    char shown[128];
    utf8_copy(shown, sizeof shown, name);
    return error_set(error, STATUS_NOT_FOUND,
                     "the saved match uses the %s '%s', which the game no longer has; %s",
                     words[kind][0], shown, words[kind][1]);
}

uint32_t save_read_name(SceneDecoder *decoder, NameKind kind, Reader *reader) {
    const SaveHooks *hooks = &decoder->hooks;
    if (kind <= NAME_HANDLER && reader_skip_nil(reader)) {
        return 0;
    }
    if (!hooks->number_of) {
        return reader_uint32(reader);
    }
    const char *name = save_read_text(decoder, reader);
    uint32_t number = 0;
    if (!hooks->number_of(hooks->context, kind, name, &number)) {
        save_check(decoder, reader, refuse_name(kind, name, &decoder->attempt));
        return 0;
    }
    return number;
}

// Masks are saved as bits, with this list to say what the bits were called.
static void write_categories(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    (void)scene;
    const SaveHooks *hooks = &encoder->hooks;
    uint32_t count = 0;
    while (hooks->name_of && count < BODY_CATEGORIES_MAX &&
           hooks->name_of(hooks->context, NAME_CATEGORY, count)) {
        count++;
    }
    writer_array(writer, count);
    for (uint32_t bit = 0; bit < count; bit++) {
        save_write_name(hooks, NAME_CATEGORY, bit, writer);
    }
}

static void read_categories(SceneDecoder *decoder, Reader *reader) {
    const SaveHooks *hooks = &decoder->hooks;
    Reader names = decoder->category_names = reader_array(reader);
    decoder->categories = hooks->number_of ? (CategoryMap){0} : category_map_unchanged();
    *reader->failed |= names.left > BODY_CATEGORIES_MAX;
    for (uint32_t bit = 0; hooks->number_of && save_has_more(&names); bit++) {
        const char *name = save_read_text(decoder, &names);
        uint32_t now = 0;
        if (hooks->number_of(hooks->context, NAME_CATEGORY, name, &now)) {
            decoder->categories.bits[bit] = 1U << now;
        }
    }
}

// Only the loss of a category that something still uses is an error.
static void check_categories(SceneDecoder *decoder, Reader *reader) {
    if (decoder->categories.missing && !*reader->failed) {
        Reader names = decoder->category_names;
        for (int skipped = __builtin_ctz(decoder->categories.missing); skipped > 0; skipped--) {
            reader_any(&names);
        }
        const char *name = save_read_text(decoder, &names);
        save_check(decoder, reader, refuse_name(NAME_CATEGORY, name, &decoder->attempt));
    }
}

static void write_clock(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    (void)encoder;
    writer_array(writer, 5);
    writer_uint(writer, SCENE_FORMAT);
    writer_uint(writer, scene->options.tick_rate);
    writer_uint(writer, scene->tick);
    writer_uint(writer, scene->options.seed);
    writer_number(writer, scene->physics_speed);
}

static void read_clock(SceneDecoder *decoder, Reader *reader) {
    Scene *scene = decoder->scene;
    Reader values = reader_array(reader);
    reader_int(&values, SCENE_FORMAT, SCENE_FORMAT);
    const uint32_t rate = (uint32_t)reader_int(&values, 1, GAME_TICK_RATE_MAX);
    scene->tick = reader_uint32(&values);
    scene->options.seed = reader_uint64(&values);
    scene->physics_speed = reader_within(&values, 0, BODY_PHYSICS_SPEED_MAX);
    if (rate != scene->options.tick_rate) {
        save_check(decoder, reader,
                   error_set(&decoder->attempt, STATUS_NOT_FOUND,
                             "the match was saved at %u ticks a second, and the game now has %u; "
                             "set game.tick_rate back",
                             rate, scene->options.tick_rate));
    }
}

// Each may refer to those before it. A new part of the state goes at the end.
static const ScenePart PARTS[] = {
    {"clock", write_clock, read_clock},
    {"categories", write_categories, read_categories},
    {"players", save_write_players, save_read_players},
    {"nodes", save_write_nodes, save_read_nodes},
    {"bodies", save_write_bodies, save_read_bodies},
    {"drives", save_write_drives, save_read_drives},
    {"jugglers", save_write_jugglers, save_read_jugglers},
    {"runs", save_write_runs, save_read_runs},
    {"presented scene", save_write_presented, save_read_presented},
    {"steering", save_write_steering, save_read_steering},
};

enum { PARTS_NEEDED = 8 }; // A save may lack the later ones, which then stay as in a new scene.

void scene_encoder_write_scene(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    writer_array(writer, COUNT_OF(PARTS));
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        PARTS[i].write(encoder, scene, writer);
    }
}

static Status report(const SceneDecoder *decoder, const Reader *reader, const char *part,
                     Error *error) {
    if (!*reader->failed) {
        return STATUS_OK;
    }
    if (decoder->status == STATUS_NOT_FOUND || decoder->status == STATUS_NO_MEMORY) {
        *error = decoder->error;
        return decoder->status;
    }
    return error_set(error, STATUS_INVALID, "the save is damaged, in its %s; use an earlier one",
                     part);
}

Status scene_decoder_read_table(SceneDecoder *decoder, Reader *reader, Error *error) {
    save_read_actions(decoder, reader);
    return report(decoder, reader, "actions", error);
}

Status scene_decoder_read_scene(SceneDecoder *decoder, Reader *reader, Scene *scene, Error *error) {
    REQUIRE(scene->tick == 0 && scene->last_id == SCENE_HUD && scene->last_player == 0);
    decoder->scene = scene;
    Reader parts = reader_array(reader);
    Status status = report(decoder, reader, "scene", error);
    const size_t count = parts.left > PARTS_NEEDED ? parts.left : PARTS_NEEDED;
    for (size_t i = 0; i < count && i < COUNT_OF(PARTS) && status == STATUS_OK; i++) {
        PARTS[i].read(decoder, &parts);
        check_categories(decoder, reader);
        status = report(decoder, reader, PARTS[i].name, error);
    }
    return status;
}
