#include "server/sim/player.h"

#include <string.h>

#include "server/sim/state.h"
#include "shared/base/hash.h"
#include "shared/base/utf8.h"

static Player *find_player(const Scene *scene, PlayerId id) {
    for (uint32_t i = 0; i < scene->players.count; i++) {
        if (scene->players.items[i].id == id) {
            return &scene->players.items[i];
        }
    }
    return NULL;
}

static Player *present_player(const Scene *scene, PlayerId id) {
    Player *player = find_player(scene, id);
    REQUIRE(player);
    return player;
}

Status player_join(Scene *scene, PlayerId id, const char *name, bool is_bot, Error *error) {
    REQUIRE(id > scene->last_player);
    if (scene->players.count == GAME_PLAYERS_MAX) {
        return error_set(error, STATUS_FULL, "a match holds %d players at most", GAME_PLAYERS_MAX);
    }
    Player player = {.id = id,
                     .is_bot = is_bot,
                     .connected = true,
                     .random = {hash_add(hash_add(0, scene->options.seed), id)}};
    utf8_copy(player.name, sizeof player.name, name);
    if (!array_push(&scene->players, player)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a player");
    }
    scene->last_player = id;
    return STATUS_OK;
}

// A body would otherwise fly on for ever at the speed that the stick last gave it.
static void end_drive(Scene *scene, Player *player) {
    const Node *node = state_find_node(scene, player->driven);
    if (node && node->body) {
        Error error;
        REQUIRE(world_set_velocity(scene->world, node->body, (Vec2){0, 0}, &error) == STATUS_OK);
        if (drive_turns(&player->drive)) {
            REQUIRE(world_set_spin(scene->world, node->body, 0, &error) == STATUS_OK);
        }
    }
    player->driven = 0;
    player->drive = (Drive){0};
    player->drive_state = (DriveState){0};
}

void player_leave(Scene *scene, PlayerId id) {
    Player *player = find_player(scene, id);
    if (!player) {
        return;
    }
    end_drive(scene, player);
    if (player->hud) {
        node_remove_tree(scene, state_node(scene, player->hud));
    }
    visibility_forget_player(scene, id);
    const Player *last = &scene->players.items[--scene->players.count];
    memmove(player, player + 1, (size_t)(last - player) * sizeof *player);
}

const Player *player_find(const Scene *scene, PlayerId id) {
    return find_player(scene, id);
}

const Player *player_at(const Scene *scene, uint32_t index) {
    REQUIRE(index < scene->players.count);
    return &scene->players.items[index];
}

uint32_t player_count(const Scene *scene) {
    return scene->players.count;
}

void player_set_connected(Scene *scene, PlayerId id, bool connected) {
    present_player(scene, id)->connected = connected;
}

void player_queue_input(Scene *scene, PlayerId id, const InputFrame *frame) {
    Player *player = find_player(scene, id);
    if (player) {
        player->queued_pressed |= frame->buttons & ~player->queued.buttons;
        player->queued_released |= player->queued.buttons & ~frame->buttons;
        player->queued = *frame;
    }
}

void player_set_input(Scene *scene, PlayerId id, const InputFrame *frame) {
    Player *player = present_player(scene, id);
    player->pressed |= frame->buttons & ~player->input.buttons;
    player->released |= player->input.buttons & ~frame->buttons;
    player->queued = player->input = *frame;
}

// True about twice a second: a control is held for a while, as a person holds it.
static bool changes_its_mind(const Scene *scene, Random *random) {
    return random_below(random, scene->options.tick_rate) < 2;
}

void player_improvise(Scene *scene, PlayerId id) {
    const SceneOptions *options = &scene->options;
    Player *player = present_player(scene, id);
    Random *random = &player->random;
    InputFrame frame = player->input;
    for (uint32_t stick = 0; stick < options->stick_count; stick++) {
        int8_t *axes = frame.sticks[stick];
        if (changes_its_mind(scene, random) || (axes[0] == 0 && axes[1] == 0)) {
            const Rotation way =
                rotation_from_angle(random_between(random, 0, (float)(2 * ELEMENTARY_PI)));
            axes[0] = (int8_t)lrintf(way.cosine * INPUT_STICK_FULL);
            axes[1] = (int8_t)lrintf(way.sine * INPUT_STICK_FULL);
        }
    }
    for (uint32_t button = 0; button < options->button_count; button++) {
        frame.buttons ^= (uint32_t)changes_its_mind(scene, random) << button;
    }
    if (options->view_size.x > 0 && changes_its_mind(scene, random)) {
        frame.pointer[0] = (int32_t)random_between(random, 0, options->view_size.x);
        frame.pointer[1] = (int32_t)random_between(random, 0, options->view_size.y);
    }
    player_set_input(scene, id, &frame);
}

Status player_hud(Scene *scene, PlayerId id, NodeId *out, Error *error) {
    Player *player = present_player(scene, id);
    Status status = STATUS_OK;
    if (!player->hud) {
        Node *root = NULL;
        status = node_create_root(scene, true, id, &root, error);
        player->hud = status == STATUS_OK ? root->id : 0;
    }
    *out = player->hud;
    return status;
}

Status player_drive(Scene *scene, PlayerId id, NodeId node, const Drive *drive, Error *error) {
    Player *player = present_player(scene, id);
    if (!node) {
        end_drive(scene, player);
        return STATUS_OK;
    }
    Node *driven = state_node(scene, node);
    if (!driven->parent) {
        return error_set(error, STATUS_INVALID,
                         "the scene and the huds cannot be driven; add a node and drive that");
    }
    const Status status = drive_check(drive, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (drive->kind == DRIVE_PLATFORMER &&
        !(driven->body && world_body_settings(scene->world, driven->body).dynamic)) {
        return error_set(
            error, STATUS_INVALID,
            "a platformer drive needs a dynamic body; give the node one first, such as "
            "body = { rect = { 20, 30 } }");
    }
    if (player->driven != node) {
        end_drive(scene, player);
    } else if (player->drive.kind != drive->kind) {
        player->drive_state = (DriveState){.velocity = player->drive_state.velocity};
    }
    if (!drive_turns(drive)) {
        player->drive_state.spin = 0;
    }
    driven->was_driven = true;
    player->driven = node;
    player->drive = *drive;
    return STATUS_OK;
}

void player_forget_node(Scene *scene, NodeId id) {
    for (uint32_t i = 0; i < scene->players.count; i++) {
        if (scene->players.items[i].driven == id) {
            end_drive(scene, &scene->players.items[i]);
        }
    }
}
