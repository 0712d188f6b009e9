// What the physics benchmarks race on: a scene that any engine can be given, and a stopwatch.
#pragma once

#include "tests/bench/physics/engine.h"
#include "tests/shared/physics/scenes.h"

// With `times` as many bodies as the scene usually has. The caller frees `things`.
Layout course_lay_out(SceneKind kind, uint64_t seed, uint32_t times);

double course_cpu_microseconds(void); // Of this thread.
