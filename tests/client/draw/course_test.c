// End values, orbits and pulls, and the Particle Designer files that use them, in pixels.
#include "shared/content/emitter_shelf.h"
#include "shared/node/emitter_keys.h"
#include "tests/client/draw/rig.h"
#include "tests/support/embedded.h"

#define PEX(settings)                                                               \
    "<particleEmitterConfig><maxParticles value='1'/><particleLifeSpan value='2'/>" \
    "<startParticleSize value='4'/><finishParticleSize value='4'/>"                 \
    "<startColor red='1' green='1' blue='1' alpha='1'/>"                            \
    "<finishColor red='1' green='1' blue='1' alpha='1'/>" settings "</particleEmitterConfig>"
#define REAL(key, value) "<key>" key "</key><real>" #value "</real>"
// clang-format off
#define PLIST(settings) \
    "<plist><dict>" REAL("maxParticles", 1) REAL("particleLifespan", 2) \
    REAL("startParticleSize", 4) REAL("finishParticleSize", -1) REAL("startColorRed", 1) \
    REAL("startColorAlpha", 1) settings "</dict></plist>"
// clang-format on

static PictureNode *only_node(Rig *rig) {
    return rig->count > 1 ? &rig->nodes[1] : rig_add(rig, NULL, 0, 50, 40);
}

// From the emitter, with y up.
static void check_place(const Rig *rig, Vec2 expected, const char *name) {
    const SDL_Rect lit = rig_lit_bounds(rig);
    const Vec2 found = {(float)lit.x + (float)lit.w / 2 - 50, (float)lit.y + (float)lit.h / 2 - 40};
    if (lit.w <= 0 || vec2_length(vec2_subtract(found, expected)) > 1.2F) {
        fail_msg("%s is at %g, %g", name, (double)found.x, (double)found.y);
    }
}

// Gives the tick of its first birth, which is long after all that went before.
static uint32_t start_file(Rig *rig, uint32_t trial, const char *name, const char *text) {
    const ScratchPath path = scratch_write(&rig->folder, name, text);
    Folder *folder = NULL;
    EmitterSummary summary;
    bool is_meant = false;
    Error error;
    assert_ok(folder_open(rig->folder.text, &folder, &error), &error);
    assert_ok(emitter_summarise(folder, name, (EmitterWarnings){0}, &summary, &is_meant, &error),
              &error);
    folder_close(folder);
    if (summary.emitter.frames.count) {
        assert_ok(stage_set_texture_names(rig->stage, &name, 1, &error), &error);
        rig_load_art(rig);
        summary.emitter.frames.textures[0] = 1;
    }
    assert_int_equal(remove(path.text), 0);
    summary.emitter.start_tick = trial * 600;
    Blob **declared = &only_node(rig)->appearance.declared[DECLARED_EMITTER];
    blob_release(*declared);
    assert_ok(emitter_keys_encode(&summary.emitter, declared, &error), &error);
    return summary.emitter.start_tick;
}

static void each_format_keeps_its_own_directions(void **state) {
    // clang-format off
    static const struct {
        const char *text;
        Vec2 after_a_second;
    } cases[] = {
        {PEX("<angle value='90'/><speed value='20'/>"), {0, -20}},
        {PLIST(REAL("angle", 90) REAL("speed", 20)), {0, 20}},
        {PEX("<gravity x='20' y='40'/>"), {10, -20}},
        {PLIST(REAL("gravityx", 20) REAL("gravityy", 40)), {10, 20}},
        {PLIST(REAL("speed", 20) REAL("gravityy", 40) REAL("yCoordFlipped", -1)), {-20, -20}},
        {PEX("<speed value='10'/><radialAcceleration value='40'/>"), {30, 0}},
        {PEX("<speed value='40'/><tangentialAcceleration value='10'/>"), {39.8F, -5}},
        {PLIST(REAL("speed", 40) REAL("tangentialAcceleration", 10)), {39.8F, 5}},
        {PEX("<emitterType value='1'/><maxRadius value='40'/><rotatePerSecond value='90'/>"), {0, 20}},
        {PLIST(REAL("emitterType", 1) REAL("maxRadius", 40) REAL("rotatePerSecond", 90)), {0, -20}},
        {PLIST(REAL("emitterType", 1) REAL("maxRadius", 30) REAL("minRadius", -1)), {-30, 0}},
        {PLIST(REAL("emitterType", 1) REAL("minRadius", 40) REAL("angle", 90)
               REAL("yCoordFlipped", -1)), {0, 20}},
    };
    // clang-format on
    Rig *rig = *state;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *name = strstr(cases[i].text, "<plist>") ? "a.plist" : "a.pex";
        rig_draw(rig, start_file(rig, i, name, cases[i].text) + RIG_TICK_RATE);
        check_place(rig, cases[i].after_a_second, cases[i].text);
    }
}

static void embedded_textures_of_every_kind_play(void **state) {
    static const char *const files[] = {
        PEX("<texture data='" EMBEDDED_JPEG "'/>"),
        PEX("<texture data='" EMBEDDED_PNG "'/>"),
        PEX("<texture data='" EMBEDDED_TIFF "'/>"),
        PEX("<texture data='" EMBEDDED_GZIPPED_TIFF "'/>"),
    };
    Rig *rig = *state;
    for (uint32_t i = 0; i < COUNT_OF(files); i++) {
        rig_draw(rig, start_file(rig, i, "a.pex", files[i]) + RIG_TICK_RATE);
        assert_pixel(rig, 50, 40, i == 0 ? RED : 0x800000);
        assert_int_equal(rig_lit_bounds(rig).h, 2);
    }
}

static void no_lifetime_but_a_variance_plays(void **state) {
    Rig *rig = *state;
    start_file(rig, 0, "a.pex",
               PEX("<particleLifeSpan value='0'/><particleLifespanVariance "
                   "value='1'/><maxParticles value='50'/>"));
    rig_draw(rig, 300);
    assert_pixel(rig, 50, 40, WHITE);
}

static void values_go_to_their_ends(void **state) {
    Rig *rig = *state;
    rig_emitter(only_node(rig), 0,
                "{'total': 1, 'lifetime': 2, 'size': [20, 2], 'end_scale': 3, 'color': '#ff0000', "
                "'end_color': '#0000ff', 'end_alpha': 0, 'end_rotation': 3.14159}");
    rig_draw(rig, RIG_TICK_RATE);
    assert_pixel(rig, 50, 40, 0x400040);
    assert_in_range(rig_lit_bounds(rig).h, 39, 41);
    assert_in_range(rig_lit_bounds(rig).w, 3, 5);
    rig_emitter(only_node(rig), 600,
                "{'total': 1, 'size': [20, 2], 'angle': 1.5708, 'facing': 1, 'end_scale': false}");
    rig_draw(rig, 630);
    assert_in_range(rig_lit_bounds(rig).h, 19, 21);
}

static void a_pulled_path_is_the_same_at_any_frame_rate(void **state) {
    Vec2 position = {0, 0}, velocity = {50, 0};
    for (int step = 0; step < 120; step++) {
        const Vec2 out =
            vec2_add_scaled((Vec2){0}, position, 1 / fmaxf(vec2_length(position), 0.01F));
        const Vec2 pull = {-60 * out.x - 20 * out.y, -60 * out.y + 20 * out.x};
        velocity = vec2_add_scaled(velocity, pull, 1.0F / 60);
        position = vec2_add_scaled(position, velocity, 1.0F / 60);
    }
    Rig *rig = *state;
    const uint32_t frame_counts[] = {1, 7, 150};
    for (uint32_t i = 0; i < COUNT_OF(frame_counts); i++) {
        rig_emitter(only_node(rig), i * 600,
                    "{'total': 1, 'lifetime': 3, 'speed': 50, 'radial_acceleration': -60, "
                    "'tangential_acceleration': 20}");
        for (uint32_t frame = 1; frame <= frame_counts[i]; frame++) {
            rig_draw(rig, i * 600 + 120.0 * frame / frame_counts[i]);
        }
        check_place(rig, position, "the particle");
    }
}

static void particles_reach_the_view_from_an_emitter_outside_it(void **state) {
    const char *const emitters[] = {
        "{'total': 1, 'lifetime': 2, 'end_radius': 400}",
        "{'total': 1, 'lifetime': 1.1, 'speed': 3, 'radial_acceleration': 400}",
    };
    Rig *rig = *state;
    NUMBER(only_node(rig), X) = -150;
    for (uint32_t i = 0; i < COUNT_OF(emitters); i++) {
        rig_emitter(only_node(rig), i * 600, emitters[i]);
        rig_draw(rig, i * 600 + RIG_TICK_RATE);
        check_place(rig, (Vec2){0, 0}, emitters[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_format_keeps_its_own_directions),
        rig_test(embedded_textures_of_every_kind_play),
        rig_test(no_lifetime_but_a_variance_plays),
        rig_test(values_go_to_their_ends),
        rig_test(a_pulled_path_is_the_same_at_any_frame_rate),
        rig_test(particles_reach_the_view_from_an_emitter_outside_it),
    };
    return rig_run(tests, COUNT_OF(tests));
}
