// A drive with its state, as one msgpack value. Its stick and button are left to the caller, since
// their numbers hold only for one version of a game.
#pragma once

#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/motion/drive.h"

void drive_encode(const Drive *drive, const DriveState *state, Writer *writer);
// Fails the reader for anything that drive_step could not safely be given.
void drive_decode(Reader *reader, Drive *drive, DriveState *state);
