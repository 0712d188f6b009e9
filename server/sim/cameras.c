#include "server/sim/cameras.h"

#include "server/sim/state.h"

static NodeId hud_of(const Scene *scene, PlayerId player) {
    return player ? player_find(scene, player)->hud : SCENE_HUD;
}

Camera cameras_get(const Scene *scene, PlayerId player) {
    const Node *hud = state_find_node(scene, hud_of(scene, player));
    Camera camera;
    camera_decode(hud ? hud->appearance.declared[DECLARED_VIEWING] : NULL, &camera);
    camera.is_own = player != 0;
    return camera;
}

Camera cameras_resolve(const Scene *scene, PlayerId player, Vec2 game_size) {
    const Camera own = cameras_get(scene, player);
    const Camera defaults = player ? cameras_get(scene, 0) : (Camera){0};
    return camera_resolve(&own, &defaults, game_size);
}

Status cameras_set(Scene *scene, PlayerId player, const Camera *camera, Error *error) {
    Node *target = state_find_node(scene, camera->target);
    if (target && target->in_screen_space && camera->target != cameras_get(scene, player).target) {
        return error_set(error, STATUS_INVALID,
                         "a camera cannot follow a node of a hud; follow one in the scene");
    }
    NodeId hud = SCENE_HUD;
    Blob *blob = NULL;
    Status status = camera_encode(camera, &blob, error);
    if (status == STATUS_OK && player) {
        status = player_hud(scene, player, &hud, error);
    }
    if (status == STATUS_OK) {
        node_declare(scene, hud, DECLARED_VIEWING, blob);
    }
    if (status == STATUS_OK && target) {
        state_store_word(scene, target, WORD_FLAGS,
                         target->appearance.words[WORD_FLAGS] | FLAG_FOLLOWED);
    }
    blob_release(blob);
    return status;
}

CameraTime cameras_time(const Scene *scene) {
    return (CameraTime){scene->tick, scene->options.tick_rate};
}

// As a client places it, so with whatever the scene's own node adds.
static Vec2 place_of(const Scene *scene, const Node *node) {
    const Node *root = scene->root;
    return transform_point(transform_from_parts(state_pair(root, NUMBER_X),
                                                root->appearance.numbers[NUMBER_ROTATION],
                                                state_pair(root, NUMBER_SCALE_X)),
                           geometry_space(node).transform.origin);
}

Shot cameras_aim(const Scene *scene, const Camera *resolved) {
    const Node *target = state_find_node(scene, resolved->target);
    if (!target || target->in_screen_space) {
        return camera_aim(resolved, NULL, cameras_time(scene));
    }
    const Vec2 place = place_of(scene, target);
    return camera_aim(resolved, &place, cameras_time(scene));
}

Frame cameras_view(const Scene *scene, PlayerId player, Vec2 game_size, Vec2 screen_size) {
    const Camera camera = cameras_resolve(scene, player, game_size);
    const Shot shot = camera_confine(&camera, cameras_aim(scene, &camera), screen_size);
    const Vec2 size = {screen_size.x / shot.zoom, screen_size.y / shot.zoom};
    return (Frame){shot.centre.x - size.x / 2, shot.centre.y - size.y / 2, size.x, size.y};
}

// Counting from 0 to the number of players, this gives the owner of each camera.
static PlayerId owner_at(const Scene *scene, uint32_t index) {
    return index == 0 ? 0 : scene->players.items[index - 1].id;
}

// With no memory the camera keeps what it had, until the next run of actions ends the match.
static void set_if_possible(Scene *scene, PlayerId player, const Camera *camera) {
    Error ignored;
    const Status status = cameras_set(scene, player, camera, &ignored);
    scene->is_starved |= status == STATUS_NO_MEMORY;
}

void cameras_forget_node(Scene *scene, NodeId id) {
    for (uint32_t index = 0; index <= scene->players.count; index++) {
        const PlayerId player = owner_at(scene, index);
        Camera camera = cameras_get(scene, player);
        if (camera.target == id) {
            const Camera resolved = cameras_resolve(scene, player, (Vec2){0, 0});
            camera.position = cameras_aim(scene, &resolved).centre;
            camera.target = 0;
            set_if_possible(scene, player, &camera);
        }
    }
}

void cameras_clear(Scene *scene) {
    for (uint32_t index = 0; index <= scene->players.count; index++) {
        const PlayerId player = owner_at(scene, index);
        const Camera old = cameras_get(scene, player);
        if (old.target) {
            const uint32_t kept = CAMERA_AIM | CAMERA_OFFSET | CAMERA_SMOOTHING;
            set_if_possible(scene, player,
                            &(Camera){.is_own = old.is_own,
                                      .given = old.given & kept,
                                      .target = old.target,
                                      .position = old.position,
                                      .offset = old.offset,
                                      .smoothing = old.smoothing});
        } else if (hud_of(scene, player)) {
            node_declare(scene, hud_of(scene, player), DECLARED_VIEWING, NULL);
        }
    }
}
