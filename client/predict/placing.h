// Where the nodes of a picture are.
#pragma once

#include "client/predict/replay.h"
#include "shared/node/picture.h"

// `*index` is tried first, and is set if the node is there. NULL if it is not.
const PictureNode *placing_find(const Picture *picture, uint32_t id, uint32_t *index);

ReplaySpace placing_space(const Picture *picture, uint32_t index); // It may be PICTURE_NO_PARENT.
PredictionPose placing_pose(const PictureNode *node);              // In its parent's space.

// From the scene's space into `space`. False if that is scaled to nothing.
bool placing_localize(ReplaySpace space, PredictionPose *pose);
