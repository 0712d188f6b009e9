#include <stdlib.h>

#include "server/sim/save.h"
#include "server/sim/steering.h"
#include "shared/base/hash.h"
#include "tests/server/sim/fixture.h"

enum { FLOCK = 30 };

static Writer save_of(const Scene *scene) {
    Writer writer = writer_growing(1 << 20);
    SceneEncoder *encoder = scene_encoder_create(&(SaveHooks){0});
    assert_that(encoder);
    scene_encoder_write_scene(encoder, scene, &writer);
    scene_encoder_destroy(encoder);
    assert_false(writer.failed);
    return writer;
}

static uint64_t digest_of(const Scene *scene) {
    const Writer save = save_of(scene);
    const uint64_t digest = hash_add_bytes(0, save.bytes, save.size);
    free(save.bytes);
    return digest;
}

static Status restore(Fixture *f, const Writer *save) {
    fixture_restart(f, scene_default_options());
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, save->bytes, save->size, &failed);
    SceneDecoder *decoder = scene_decoder_create(&(SaveHooks){0});
    assert_that(decoder);
    const Status status = scene_decoder_read_scene(decoder, &reader, f->scene, &f->error);
    scene_decoder_destroy(decoder);
    reader_free_unpacker(&unpacker);
    return status;
}

// Every behaviour, on every kind of node, with the first node as the target. Returns the last.
static NodeId add_flock(Fixture *f, int count) {
    NodeId leader = 0;
    NodeId node = 0;
    for (int i = 0; i < count; i++) {
        node = add(f, SCENE_ROOT, i * 30, i % 5 * 30);
        leader = leader ? leader : node;
        if (i % 3 != 0) {
            give_circle(f, node, i % 3 == 1, 1);
        }
        SteeringOptions options = steering_default_options(90);
        options.faces = i % 2;
        for (int kind = i == 0 ? BEHAVIOR_WANDER : 0; kind < BEHAVIOR_COUNT; kind++) {
            options.behaviors[kind].weight = (float)((i + kind) % 4);
            options.behaviors[kind].node = kind < BEHAVIOR_WANDER ? leader : 0;
            options.behaviors[kind].category = kind > BEHAVIOR_WANDER;
        }
        OK(steering_start(f->scene, node, &options, &f->error));
    }
    return node;
}

static void a_restored_flock_has_the_same_future(void **state) {
    Fixture *f = *state;
    const NodeId last = add_flock(f, FLOCK);
    ticks(f, 45);
    node_remove(f->scene, last);
    const Writer save = save_of(f->scene);
    const uint64_t then = digest_of(f->scene);
    ticks(f, 200);
    const uint64_t later = digest_of(f->scene);

    OK(restore(f, &save));
    assert_int_equal(digest_of(f->scene), then);
    ticks(f, 200);
    assert_int_equal(digest_of(f->scene), later);
    free(save.bytes);
}

static void damaged_steering_is_refused_or_harmless(void **state) {
    Fixture *f = *state;
    add_flock(f, 3);
    ticks(f, 5);
    const Writer save = save_of(f->scene);
    int refused = 0;
    for (size_t at = save.size - 400; at < save.size; at++) {
        save.bytes[at] ^= 0x3d;
        if (restore(f, &save) == STATUS_OK) {
            ticks(f, 3);
        } else {
            refused++;
        }
        save.bytes[at] ^= 0x3d;
    }
    assert_true(refused > 20);
    free(save.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_restored_flock_has_the_same_future),
        SCENE_TEST(damaged_steering_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
