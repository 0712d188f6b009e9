// Particles from the rules to the pixels: through a match, its replicator and a mirror.
#include "client/mirror/mirror.h"
#include "server/match/match.h"
#include "server/replicate/replicator.h"
#include "tests/client/draw/rig.h"

typedef struct {
    Viewer *viewer;
    Mirror *mirror;
    size_t bytes; // In the last snapshot.
} Client;

typedef struct {
    Rig *rig;
    Game *game;
    Match *match;
    Replicator *replicator;
    Client clients[2];
    uint32_t client_count;
} Show;

static void join(Show *show) {
    Error error;
    uint32_t player = 0;
    assert_ok(match_join(show->match, "Player", false, &player, &error), &error);
    show->clients[show->client_count++] =
        (Client){replicator_add_viewer(show->replicator, player), mirror_create(RIG_TICK_RATE), 0};
}

// `update` is Lua that runs on each tick, whose number is `tick`.
static Show begin(Rig *rig, const char *update) {
    char rules[1024];
    snprintf(rules, sizeof rules,
             "game.size = { 100, 80 }\n"
             "function game.update()\n"
             "  local tick = (state.tick or 0) + 1; state.tick = tick\n%s\nend",
             update);
    scratch_write(&rig->folder, "game.lua", rules);
    scratch_write(&rig->folder, "effects/shot.json",
                  "{\"total\": 1, \"speed\": 30, \"lifetime\": 1.5, \"size\": [4, 4],"
                  " \"color_sequence\": [[0, \"#ff0000\"], [1, \"#ff0000\"]]}");
    rig_load_art(rig);
    Show show = {.rig = rig};
    Error error;
    const MatchOptions options = match_default_options();
    assert_ok(game_load(rig->folder.text, &show.game, &error), &error);
    assert_ok(match_create(show.game, &options, &show.match, &error), &error);
    show.replicator = replicator_create(match_scene(show.match));
    join(&show);
    return show;
}

static void end(Show *show) {
    for (uint32_t i = 0; i < show->client_count; i++) {
        mirror_destroy(show->clients[i].mirror);
    }
    replicator_destroy(show->replicator);
    match_destroy(show->match);
    game_destroy(show->game);
}

static void receive(void *context, const uint8_t *bytes, size_t size) {
    Client *client = context;
    client->bytes = size;
    assert_int_equal(mirror_receive(client->mirror, bytes, size, &(MirrorReceipt){0}), STATUS_OK);
}

// Plays up to `last`, and draws what one client sees on each tick. Returns the particle steps.
static uint32_t play_to(Show *show, uint32_t last, uint32_t shown) {
    Rig *rig = show->rig;
    uint32_t steps = 0;
    for (uint32_t tick = match_current_tick(show->match) + 1; tick <= last; tick++) {
        Error error;
        assert_ok(match_tick(show->match, &error), &error);
        assert_int_equal(replicator_capture(show->replicator, tick), STATUS_OK);
        for (Client *client = show->clients; client < show->clients + show->client_count;
             client++) {
            replicator_send(show->replicator, client->viewer, 0, receive, client);
            replicator_acknowledge(show->replicator, client->viewer, mirror_ack(client->mirror));
        }
        const Picture picture = mirror_sample(show->clients[shown].mirror, tick);
        stage_draw(rig->stage, &picture);
        stage_draw(rig->stage, &picture); // As for a screenshot.
        steps += stage_stats(rig->stage).particle_steps;
    }
    assert_int_equal(SDL_RenderReadPixels(rig->renderer, NULL, SDL_PIXELFORMAT_ARGB8888,
                                          rig->shot->pixels, rig->shot->pitch),
                     0);
    return steps;
}

static void burst_from_a_file_is_shown_from_its_tick_and_costs_few_bytes_once(void **state) {
    Rig *rig = *state;
    Show show = begin(rig, "if tick == 10 then scene:burst { file = 'shot', x = 20, y = 30 } end");
    play_to(&show, 9, 0);
    const size_t quiet = show.clients[0].bytes;
    assert_int_equal(rig_count(rig, RED), 0);
    play_to(&show, 10, 0);
    assert_pixel(rig, 20, 30, RED);
    assert_in_range(show.clients[0].bytes, quiet + 8, quiet + 28);
    assert_int_equal(match_node_count(show.match), 0);
    play_to(&show, 11, 0);
    assert_in_range(show.clients[0].bytes, 1, quiet + 4);
    play_to(&show, 70, 0);
    assert_pixel(rig, 50, 30, RED);
    assert_int_equal(stage_stats(rig->stage).particles, 1);
    play_to(&show, 101, 0);
    assert_int_equal(stage_stats(rig->stage).particles, 0);
    end(&show);
}

static void burst_takes_the_pose_of_a_node_that_is_gone(void **state) {
    Rig *rig = *state;
    Show show = begin(rig, "if tick ~= 10 then return end\n"
                           "scene:add { width = 400, height = 400, color = '#0000ff', z = 1 }\n"
                           "local gun = scene:add { x = 50, rotation = math.pi / 2, z = 2,"
                           " scale = 2 }\n"
                           "gun:burst { file = 'shot', x = 5, color = '#00ff00' }; gun:remove()");
    play_to(&show, 40, 0);
    assert_pixel(rig, 50, 2 * (5 + 15), GREEN);
    assert_int_equal(rig_count(rig, GREEN), 64);
    end(&show);
}

static void newcomer_sees_emitters_but_no_earlier_or_private_burst(void **state) {
    Rig *rig = *state;
    Show show =
        begin(rig, "if tick == 10 then\n"
                   "  scene:add { x = 20, y = 60, emitter = 'shot' }\n"
                   "  scene:burst { file = 'shot', x = 20, y = 40 }\n"
                   "elseif tick == 40 then\n"
                   "  for i, player in ipairs(match:players()) do\n"
                   "    scene:burst { file = 'shot', x = 20, y = 10 * i, player = player }\n"
                   "  end\nend");
    for (Error error; match_current_tick(show.match) < 20;) {
        assert_ok(match_tick(show.match, &error), &error);
        assert_int_equal(replicator_capture(show.replicator, match_current_tick(show.match)),
                         STATUS_OK);
    }
    join(&show);
    play_to(&show, 70, 1);
    assert_pixel(rig, 50, 60, RED);
    assert_pixel(rig, 35, 20, RED);
    assert_int_equal(rig_count(rig, RED), 2 * 16);
    end(&show);
}

static void emitters_out_of_sight_do_no_work_until_the_camera_finds_their_trail(void **state) {
    Rig *rig = *state;
    Show show =
        begin(rig, "if tick == 1 then\n"
                   "  for _ = 1, 20 do\n"
                   "    scene:add { y = -900, emitter = { birth_rate = 9000, speed = 99 } }\n"
                   "  end\n"
                   "  state.pen = scene:add { emitter = { birth_rate = 4, lifetime = 1.1 } }\n"
                   "end\n"
                   // It goes right, and then up, at 60 points a second.
                   "state.pen.x = 1000 + math.min(tick - 1, 150)\n"
                   "state.pen.y = math.max(tick - 151, 0)\n"
                   "if tick == 181 then\n"
                   "  match:players()[1].camera:move_to(1150, 0, 0)\n"
                   "end");
    assert_int_equal(play_to(&show, 180, 0), 0);
    assert_int_equal(play_to(&show, 181, 0), 5);
    const SDL_Point dots[] = {{20, 40}, {35, 40}, {50, 40}, {50, 55}, {50, 70}};
    for (size_t i = 0; i < COUNT_OF(dots); i++) {
        assert_pixel(rig, dots[i].x, dots[i].y, WHITE);
    }
    end(&show);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(burst_from_a_file_is_shown_from_its_tick_and_costs_few_bytes_once),
        rig_test(burst_takes_the_pose_of_a_node_that_is_gone),
        rig_test(newcomer_sees_emitters_but_no_earlier_or_private_burst),
        rig_test(emitters_out_of_sight_do_no_work_until_the_camera_finds_their_trail),
    };
    return rig_run(tests, COUNT_OF(tests));
}
