#include "tests/client/draw/filming.h"

PictureNode *filming_add_hud(Rig *rig) {
    PictureNode *hud = rig_add(rig, NULL, 0, 0, 0);
    hud->parent = PICTURE_NO_PARENT;
    WORD(hud, FLAGS) = FLAG_SCREEN;
    return hud;
}

void filming_declare(PictureNode *hud, Camera camera) {
    Blob **declared = &hud->appearance.declared[DECLARED_VIEWING];
    blob_release(*declared);
    Error error;
    assert_ok(camera_encode(&camera, declared, &error), &error);
}

void filming_look_at(PictureNode *hud, float x, float y, float zoom) {
    filming_declare(hud, (Camera){.given = CAMERA_AIM | CAMERA_ZOOM,
                                  .position = {x, y},
                                  .zoom = zoom,
                                  .zoomed_from = zoom});
}

void filming_set_mode(Rig *rig, ScaleMode mode, int width, int height) {
    stage_destroy(rig->stage);
    rig_resize(rig, width, height);
    const StageOptions options = {
        .renderer = rig->renderer, .width = RIG_WIDTH, .height = RIG_HEIGHT, .scale_mode = mode};
    Error error;
    assert_ok(stage_create(&options, &rig->stage, &error), &error);
}
