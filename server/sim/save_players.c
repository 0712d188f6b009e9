// Saved players and, once there are nodes to drive, their drives.
#include "server/sim/save_parts.h"
#include "shared/motion/drive_codec.h"

void save_write_players(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    const SaveHooks *hooks = &encoder->hooks;
    writer_array(writer, 1 + (size_t)scene->players.count);
    writer_uint(writer, scene->last_player);
    for (uint32_t i = 0; i < scene->players.count; i++) {
        const Player *player = &scene->players.items[i];
        writer_array(writer, 12);
        writer_uint(writer, player->id);
        writer_string(writer, player->name);
        writer_bool(writer, player->is_bot);
        writer_bool(writer, player->connected);
        writer_uint(writer, player->hud);
        writer_uint(writer, player->random.state);
        save_write_input(hooks, &player->input, writer);
        save_write_buttons(hooks, player->pressed, writer);
        save_write_buttons(hooks, player->released, writer);
        save_write_input(hooks, &player->queued, writer);
        save_write_buttons(hooks, player->queued_pressed, writer);
        save_write_buttons(hooks, player->queued_released, writer);
    }
}

static void read_player(SceneDecoder *decoder, Reader values, PlayerId last) {
    Scene *scene = decoder->scene;
    const SaveHooks *hooks = &decoder->hooks;
    const PlayerId id = (PlayerId)reader_int(&values, (int64_t)scene->last_player + 1, last);
    char name[PLAYER_NAME_BYTES];
    reader_string(&values, name, sizeof name);
    const bool is_bot = reader_bool(&values);
    if (*values.failed ||
        !save_check(decoder, &values, player_join(scene, id, name, is_bot, &decoder->attempt))) {
        return;
    }
    Player *player = &scene->players.items[scene->players.count - 1];
    player->connected = reader_bool(&values);
    player->hud = reader_uint32(&values);
    player->random.state = reader_uint64(&values);
    player->input = save_read_input(hooks, &values);
    player->pressed = save_read_buttons(hooks, &values);
    player->released = save_read_buttons(hooks, &values);
    player->queued = save_read_input(hooks, &values);
    player->queued_pressed = save_read_buttons(hooks, &values);
    player->queued_released = save_read_buttons(hooks, &values);
}

void save_read_players(SceneDecoder *decoder, Reader *reader) {
    Reader list = reader_array(reader);
    const PlayerId last = reader_uint32(&list);
    while (save_has_more(&list)) {
        read_player(decoder, reader_array(&list), last);
    }
    decoder->scene->last_player = last;
}

static void write_drive(const SaveHooks *hooks, const Player *player, Writer *writer) {
    const Drive *drive = &player->drive;
    writer_array(writer, 4);
    writer_uint(writer, player->driven);
    drive_encode(drive, &player->drive_state, writer);
    if (drive->kind == DRIVE_TOWARD_POINTER) {
        writer_nil(writer);
    } else {
        save_write_name(hooks, NAME_STICK, drive->stick, writer);
    }
    save_write_buttons(hooks, drive->button, writer);
}

// Unlike a button that is only held, one that a drive uses may not be dropped.
static uint32_t read_needed_buttons(SceneDecoder *decoder, Reader *reader) {
    uint32_t buttons = 0;
    for (Reader names = reader_array(reader); save_has_more(&names);) {
        const uint32_t button = save_read_name(decoder, NAME_BUTTON, &names);
        *reader->failed |= button >= INPUT_BUTTONS_MAX;
        buttons |= 1U << button % INPUT_BUTTONS_MAX;
    }
    return buttons;
}

static void read_drive(SceneDecoder *decoder, Player *player, Reader values) {
    const NodeId node = reader_uint32(&values);
    Drive drive = {0};
    DriveState state = {0};
    drive_decode(&values, &drive, &state);
    drive.stick = reader_skip_nil(&values) ? 0 : save_read_name(decoder, NAME_STICK, &values);
    drive.button = read_needed_buttons(decoder, &values);
    *values.failed |= !node_exists(decoder->scene, node) || drive.stick >= INPUT_STICKS_MAX;
    // A platformer may have outlived its body, so the node is taken by a drive that needs none.
    if (!*values.failed && save_check(decoder, &values,
                                      player_drive(decoder->scene, player->id, node, &(Drive){0},
                                                   &decoder->attempt))) {
        player->drive = drive;
        player->drive_state = state;
    }
}

void save_write_drives(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    writer_array(writer, scene->players.count);
    for (uint32_t i = 0; i < scene->players.count; i++) {
        if (scene->players.items[i].driven) {
            write_drive(&encoder->hooks, &scene->players.items[i], writer);
        } else {
            writer_nil(writer);
        }
    }
}

void save_read_drives(SceneDecoder *decoder, Reader *reader) {
    Reader list = reader_array(reader);
    for (uint32_t i = 0; i < decoder->scene->players.count && !*list.failed; i++) {
        if (!reader_skip_nil(&list)) {
            read_drive(decoder, &decoder->scene->players.items[i], reader_array(&list));
        }
    }
}
