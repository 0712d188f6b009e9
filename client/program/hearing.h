// Sounds, as they are heard from where a stage looks.
#pragma once

#include "client/draw/stage.h"
#include "client/sound/speaker.h"

void hearing_play(Speaker *speaker, const Stage *stage, const Picture *picture);
