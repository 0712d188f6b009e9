#include "client/predict/placing.h"

const PictureNode *placing_find(const Picture *picture, uint32_t id, uint32_t *index) {
    if (*index < picture->count && picture->nodes[*index]->appearance.words[WORD_ID] == id) {
        return picture->nodes[*index];
    }
    for (uint32_t i = 0; i < picture->count && id != 0; i++) {
        if (picture->nodes[i]->appearance.words[WORD_ID] == id) {
            *index = i;
            return picture->nodes[i];
        }
    }
    return NULL;
}

PredictionPose placing_pose(const PictureNode *node) {
    const float *numbers = node->appearance.numbers;
    return (PredictionPose){{numbers[NUMBER_X], numbers[NUMBER_Y]}, numbers[NUMBER_ROTATION]};
}

// A root's own numbers move nothing, as on the server.
ReplaySpace placing_space(const Picture *picture, uint32_t index) {
    ReplaySpace space = {TRANSFORM_IDENTITY, 0, 1};
    for (; index != PICTURE_NO_PARENT && picture->nodes[index]->parent != PICTURE_NO_PARENT;
         index = picture->nodes[index]->parent) {
        const float *numbers = picture->nodes[index]->appearance.numbers;
        const PredictionPose pose = placing_pose(picture->nodes[index]);
        const Vec2 scale = {numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]};
        const float handedness = (scale.x < 0) == (scale.y < 0) ? 1 : -1;
        const float turn = pose.rotation + (scale.x < 0 ? (float)ELEMENTARY_PI : 0);
        space = (ReplaySpace){
            transform_multiply(transform_from_parts(pose.position, pose.rotation, scale),
                               space.transform),
            turn + handedness * space.rotation, handedness * space.handedness};
    }
    return space;
}

bool placing_localize(ReplaySpace space, PredictionPose *pose) {
    Transform inverse;
    if (!transform_invert(space.transform, &inverse)) {
        return false;
    }
    *pose = (PredictionPose){transform_point(inverse, pose->position),
                             (pose->rotation - space.rotation) * space.handedness};
    return isfinite(vec2_length(pose->position)) && isfinite(pose->rotation);
}
