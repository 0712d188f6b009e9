#include "tests/client/draw/filming.h"

static Vec2 centre_at(Rig *rig, double tick) {
    const Picture picture = rig_picture(rig, tick);
    stage_draw(rig->stage, &picture);
    return stage_viewport(rig->stage).shot.centre;
}

static Camera following(const PictureNode *node, float smoothing) {
    return (Camera){.is_own = true,
                    .given = CAMERA_AIM | CAMERA_SMOOTHING,
                    .target = WORD(node, ID),
                    .smoothing = smoothing};
}

static void the_target_is_drawn_at_its_offset_and_zoomed_but_the_hud_is_not(void **state) {
    Rig *rig = *state;
    const PictureNode *ship = rig_add_box(rig, rig_add(rig, NULL, 0, 900, 0), RED, 100, -500, 4);
    PictureNode *hud = filming_add_hud(rig);
    Camera camera = following(ship, 0);
    camera.given |= CAMERA_OFFSET | CAMERA_ZOOM;
    camera.offset = (Vec2){10, -5};
    camera.zoom = camera.zoomed_from = 2;
    filming_declare(hud, camera);
    rig_draw(rig, 0);
    assert_lit(rig, 26, 46, 8, 8);

    rig_add_box(rig, hud, BLUE, 2, 2, 4);
    rig_draw(rig, 1);
    assert_int_equal(rig_count(rig, BLUE), 16);
    assert_pixel(rig, 0, 0, BLUE);
    const Vec2 pointed = stage_point_at(rig->stage, (Vec2){30, 30});
    assert_near(pointed.x, 1000, 1e-3);
    assert_near(pointed.y, -500, 1e-3);
}

static void smoothing_is_the_same_at_any_frame_rate(void **state) {
    Rig *rig = *state;
    PictureNode *ship = rig_add(rig, NULL, 0, 0, 0);
    filming_declare(filming_add_hud(rig), following(ship, 0.5F));
    const int rates[] = {1, 7, 30, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Vec2 centre = {0};
        for (int frame = 0; frame <= rates[i]; frame++) {
            const double seconds = (double)frame / rates[i];
            NUMBER(ship, X) = (float)(60 * seconds);
            centre = centre_at(rig, seconds * RIG_TICK_RATE);
        }
        assert_near(centre.x, 34.060, 0.01); // 60 - 60 x 0.5 x (1 - e^-2)
    }
}

static void it_cuts_on_a_teleport_a_request_and_a_new_scene_only(void **state) {
    Rig *rig = *state;
    PictureNode *ship = rig_add(rig, NULL, 0, 0, 0), *other = rig_add(rig, NULL, 0, 30, 0);
    PictureNode *hud = filming_add_hud(rig);
    assert_near(centre_at(rig, 0).x, 50, 0);
    filming_declare(hud, following(ship, 10));
    assert_near(centre_at(rig, 1).x, 0, 0);

    NUMBER(ship, X) = 20;
    assert_near(centre_at(rig, 2).x, 0, 0.1);
    WORD(ship, TELEPORTS)++;
    assert_near(centre_at(rig, 3).x, 20, 0);

    Camera camera = following(other, 10);
    filming_declare(hud, camera);
    assert_near(centre_at(rig, 4).x, 20, 0.1);
    camera.cuts++;
    filming_declare(hud, camera);
    assert_near(centre_at(rig, 5).x, 30, 0);

    filming_declare(hud, (Camera){.given = CAMERA_SMOOTHING, .cuts = 1, .smoothing = 10});
    assert_near(centre_at(rig, 6).x, 30, 0.1);
    assert_near(centre_at(rig, 7).x, 30, 0.1);
    WORD(&rig->nodes[0], TELEPORTS)++;
    assert_near(centre_at(rig, 8).x, 50, 0);
}

static void a_fast_target_stays_in_view(void **state) {
    Rig *rig = *state;
    PictureNode *ship = rig_add(rig, NULL, 0, 0, 0);
    filming_declare(filming_add_hud(rig), following(ship, 10));
    centre_at(rig, 0);
    NUMBER(ship, X) = 5000;
    assert_near(centre_at(rig, 1).x, 4950, 0.01);
}

static void it_stays_where_a_vanished_target_was(void **state) {
    Rig *rig = *state;
    PictureNode *ship = rig_add(rig, NULL, 0, 700, 0);
    filming_declare(filming_add_hud(rig), following(ship, 0));
    centre_at(rig, 0);
    WORD(ship, ID) = 99;
    assert_near(centre_at(rig, 1).x, 700, 0);
    assert_near(centre_at(rig, 2).x, 700, 0);
}

static void the_scenes_bounds_hold_what_is_really_visible(void **state) {
    Rig *rig = *state;
    const PictureNode *ship = rig_add(rig, NULL, 0, -400, 900);
    filming_declare(
        filming_add_hud(rig),
        (Camera){.given = CAMERA_BOUNDS, .bounds_corner = {10, 20}, .bounds_size = {500, 100}});
    filming_declare(filming_add_hud(rig), following(ship, 0));
    Vec2 centre = centre_at(rig, 0);
    assert_true(centre.x == 60 && centre.y == 80);

    filming_set_mode(rig, SCALE_RESIZE, 160, 120);
    centre = centre_at(rig, 0);
    assert_true(centre.x == 90 && centre.y == 70); // Taller than the bounds, so centred on them.
}

static void glides_start_and_end_gently(void **state) {
    Rig *rig = *state;
    filming_declare(filming_add_hud(rig), (Camera){.given = CAMERA_AIM | CAMERA_ZOOM,
                                                   .position = {320, 0},
                                                   .move = {60, 2},
                                                   .zoom = 4,
                                                   .zoomed_from = 1,
                                                   .zooming = {60, 2}});
    const double expected[][3] = {
        {60, 0, 1}, {90, 50, 1.24186}, {120, 160, 2}, {180, 320, 4}, {999, 320, 4}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(centre_at(rig, expected[i][0]).x, expected[i][1], 1e-3);
        assert_near(stage_viewport(rig->stage).shot.zoom, expected[i][2], 1e-4);
    }
}

static void a_shake_swings_both_ways_within_its_reach_and_ends(void **state) {
    Rig *rig = *state;
    filming_declare(filming_add_hud(rig), (Camera){.given = CAMERA_ZOOM,
                                                   .zoom = 2,
                                                   .zoomed_from = 2,
                                                   .shake_points = 12,
                                                   .shake = {0, 1}});
    Vec2 least = {0}, most = {0};
    for (int tick = 0; tick < 70; tick++) {
        const Vec2 shift = vec2_subtract(centre_at(rig, tick), (Vec2){50, 40});
        const float reach = fmaxf(0, 6 - (float)tick / 10);
        assert_true(fabsf(shift.x) <= reach && fabsf(shift.y) <= reach);
        least = (Vec2){fminf(least.x, shift.x), fminf(least.y, shift.y)};
        most = (Vec2){fmaxf(most.x, shift.x), fmaxf(most.y, shift.y)};
    }
    assert_true(least.x < -3 && least.y < -3 && most.x > 3 && most.y > 3);
}

static void a_damaged_declaration_leaves_the_view_usable(void **state) {
    Rig *rig = *state;
    PictureNode *hud = filming_add_hud(rig);
    filming_look_at(hud, 0.3F, 7.7F, 1.5F);
    Blob **declared = &hud->appearance.declared[DECLARED_VIEWING];
    Blob *whole = *declared;
    const uint8_t damage[] = {0x00, 0x7F, 0xFF, 0xC0};
    for (size_t i = 0; i < whole->size * COUNT_OF(damage); i++) {
        uint8_t bytes[DECLARED_BYTES_MAX];
        memcpy(bytes, whole->bytes, whole->size);
        bytes[i / COUNT_OF(damage)] = damage[i % COUNT_OF(damage)];
        *declared = blob_create(bytes, whole->size);
        const Vec2 centre = centre_at(rig, (double)i);
        const float zoom = stage_viewport(rig->stage).shot.zoom;
        assert_true(isfinite(centre.x + centre.y));
        assert_true(zoom >= CAMERA_ZOOM_MIN && zoom <= CAMERA_ZOOM_MAX);
        blob_release(*declared);
    }
    *declared = whole;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_target_is_drawn_at_its_offset_and_zoomed_but_the_hud_is_not),
        rig_test(smoothing_is_the_same_at_any_frame_rate),
        rig_test(it_cuts_on_a_teleport_a_request_and_a_new_scene_only),
        rig_test(a_fast_target_stays_in_view),
        rig_test(it_stays_where_a_vanished_target_was),
        rig_test(the_scenes_bounds_hold_what_is_really_visible),
        rig_test(glides_start_and_end_gently),
        rig_test(a_shake_swings_both_ways_within_its_reach_and_ends),
        rig_test(a_damaged_declaration_leaves_the_view_usable),
    };
    return rig_run(tests, COUNT_OF(tests));
}
