// A scene whose handlers keep a log, and short ways to fill it. Any failure fails the test.
#pragma once

#include "server/sim/body.h"
#include "server/sim/geometry.h"
#include "server/sim/node.h"
#include "server/sim/observe.h"
#include "server/sim/player.h"
#include "server/sim/runner.h"
#include "tests/support/testing.h"

typedef struct {
    uint32_t tick;
    Handler handler;
    NodeId node;
    NodeId other;
    double elapsed;
    Hit hit;
} Call;

typedef struct Fixture {
    Scene *scene;
    Error error;
    Call calls[256]; // The first ones.
    uint32_t call_count;
    NodeId removed[16]; // The first ones.
    uint32_t removed_count;
    uint32_t released_count;
    Status (*react)(struct Fixture *fixture, const Call *call); // What every handler does.
    RunId run;                                                  // For `react` to use.
} Fixture;

int fixture_setup(void **state);
int fixture_teardown(void **state);
void fixture_restart(Fixture *fixture, SceneOptions options);

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)
// These two use the `f` of the test that they are in.
#define OK(call) assert_ok(call, &f->error)
#define REFUSED(call, words)                      \
    do {                                          \
        assert_int_not_equal(call, STATUS_OK);    \
        assert_contains(f->error.message, words); \
    } while (0)

void ticks(Fixture *f, uint32_t count);
NodeId add(Fixture *f, NodeId parent, double x, double y);
void set(Fixture *f, NodeId node, NumberField field, double value);
float get(const Fixture *f, NodeId node, NumberField field);
uint32_t texture_of(const Fixture *f, NodeId node);
uint32_t slot_of(const Fixture *f, NodeId node);
FlipbookPlayer *flipbook_in(const Fixture *f, uint32_t slot); // As a client has it, or NULL.
uint64_t hash_of(Fixture *f);
BodyId give_circle(Fixture *f, NodeId node, bool dynamic, uint32_t category);

// Each of these takes over the holds on the actions that it is given.
RunId run(Fixture *f, NodeId node, Action *action);
RunId run_with(Fixture *f, NodeId node, Action *action, RunOptions options);
Action *tween(NumberField field, double value, double seconds);
Action *tween_with(NumberField field, double value, double seconds, ActionOptions options);
Action *move_by(double x, double y, double seconds, Easing easing);
Action *animate(uint32_t count, double seconds, AnimateOptions options); // Textures 1, 2, ...
Action *wait_for(double seconds);
ActionCall counted(Fixture *f, Handler handler); // Its release is counted.
Action *call(Fixture *f, Handler handler);
Action *removal(void);
Action *times(int64_t count, Action *part);
Action *forever(Action *part);
Action *reversed(Action *part);
Action *composed(bool in_turn, Action **parts); // The list ends with NULL.

#define SEQUENCE(...) composed(true, (Action *[]){__VA_ARGS__, NULL})
#define GROUP(...) composed(false, (Action *[]){__VA_ARGS__, NULL})
