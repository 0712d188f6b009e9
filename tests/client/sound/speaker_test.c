// Checks what the mixer writes through SDL's "disk" driver. Time is counted in written frames.
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/sound/speaker.h"
#include "shared/node/sound.h"
#include "tests/support/testing.h"
#include "tests/support/wave.h"

enum { LEVEL = 8000, BEEP = 2400, LOOP = 4800, TICK = 600, BUFFERED = 2560 };

static const Listener LISTENER = {.scene = {{1000, 0}, {200, 100}},
                                  .screen = {{100, 50}, {200, 100}}};

typedef struct {
    ScratchPath scratch;
    ScratchPath output;
    Folder *folder;
    Log log;
    char logged[4096];
    Speaker *speaker;
    PictureNode huds[2]; // The match's, and the player's.
    Recording heard;
} Studio;

static int set_up(void **state) {
    Studio *studio = *state = calloc(1, sizeof *studio);
    assert_that(studio);
    studio->scratch = scratch_create();
    studio->output = scratch_path(&studio->scratch, "heard.raw");
    studio->log =
        (Log){.file = fmemopen(studio->logged, sizeof studio->logged, "w"), .program = ""};
    studio->huds[0].parent = studio->huds[1].parent = PICTURE_NO_PARENT;
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", studio->output.text, true);
    setenv("SDL_DISKAUDIODELAY", "1", true);
    SDL_LogSetAllPriority(SDL_NUM_LOG_PRIORITIES);
    wave_write(&studio->scratch, "sounds/Beep.WAV", WAVE_RATE, BEEP, LEVEL, LEVEL);
    wave_write(&studio->scratch, "saw.wav", WAVE_RATE, LOOP, 1000, 1000 + LOOP);
    wave_write(&studio->scratch, "high.wav", WAVE_RATE, LOOP, LEVEL, LEVEL);
    wave_write(&studio->scratch, "low.wav", WAVE_RATE, LOOP, -LEVEL, -LEVEL);
    return 0;
}

static int tear_down(void **state) {
    Studio *studio = *state;
    speaker_destroy(studio->speaker);
    SDL_Quit();
    appearance_release(&studio->huds[0].appearance);
    appearance_release(&studio->huds[1].appearance);
    folder_close(studio->folder);
    fclose(studio->log.file);
    free(studio->heard.frames);
    scratch_destroy(&studio->scratch);
    free(studio);
    return 0;
}

static void start(Studio *studio, uint32_t volume_percent, bool is_muted) {
    Error error;
    assert_ok(folder_open(studio->scratch.text, &studio->folder, &error), &error);
    studio->speaker =
        speaker_create(&(SpeakerOptions){studio->folder, &studio->log, volume_percent, is_muted});
    while (!speaker_has_loaded(studio->speaker)) {
        SDL_Delay(1);
    }
}

static void finish(Studio *studio) {
    speaker_destroy(studio->speaker);
    studio->speaker = NULL;
    studio->heard = wave_read_recording(studio->output.text);
}

static uint32_t written(const Studio *studio) {
    struct stat file;
    assert_int_equal(stat(studio->output.text, &file), 0);
    return (uint32_t)(file.st_size / 4);
}

static void show(Studio *studio, const Event *event) {
    const PictureNode *nodes[] = {&studio->huds[0], &studio->huds[1]};
    const Picture picture = {.nodes = nodes,
                             .count = 2,
                             .tick = TICK,
                             .tick_rate = 60,
                             .events = event,
                             .event_count = event != NULL};
    speaker_play(studio->speaker, &picture, &LISTENER);
}

static void pass(Studio *studio, uint32_t frames) {
    for (const uint32_t end = written(studio) + frames; written(studio) < end; SDL_Delay(1)) {
        show(studio, NULL);
    }
}

// Shows pictures until the left side of the output has just been at this level.
static void await_level(Studio *studio, int lowest, int highest) {
    for (int tries = 0;; tries++) {
        assert_that(tries < 2000);
        pass(studio, 1);
        const Recording so_far = wave_read_recording(studio->output.text);
        const int level = so_far.frames[so_far.count - 1][0];
        free(so_far.frames);
        if (level >= lowest && level <= highest) {
            return;
        }
    }
}

// Returns a frame from before it was played, once it is over.
static uint32_t play(Studio *studio, SoundEffect effect, Event event) {
    event.tick = event.tick ? event.tick : TICK;
    event.payload = sound_encode_effect(&effect);
    const uint32_t before = written(studio);
    show(studio, &event);
    blob_release(event.payload);
    pass(studio, BEEP + 2 * BUFFERED);
    return before;
}

static void declare(Studio *studio, int hud, const Music *music) {
    Blob **declared = &studio->huds[hud].appearance.declared[DECLARED_MUSIC];
    blob_release(*declared);
    *declared = music ? sound_encode_music(music) : NULL;
}

static void press(Studio *studio, SDL_Keycode key) {
    speaker_handle(studio->speaker, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = key}});
    pass(studio, BUFFERED);
}

static void assert_levels(const Studio *studio, uint32_t from, double left, double right) {
    const uint32_t onset = wave_onset(&studio->heard, from);
    assert_that(onset + BEEP < studio->heard.count);
    for (uint32_t i = onset; i < onset + BEEP; i++) {
        assert_near(studio->heard.frames[i][0], LEVEL * left, 1);
        assert_near(studio->heard.frames[i][1], LEVEL * right, 1);
    }
    assert_int_equal(studio->heard.frames[onset + BEEP][0], 0);
}

static uint32_t count_between(const Studio *studio, int lowest, int highest) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < studio->heard.count; i++) {
        count += studio->heard.frames[i][0] >= lowest && studio->heard.frames[i][0] <= highest;
    }
    return count;
}

static void add_ogg(Studio *studio) {
    uint8_t bytes[8192];
    FILE *file = fopen("tests/client/sound/tone.ogg", "rb"); // 0.2 s of 600 Hz, at 22,050 Hz.
    assert_that(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    scratch_write_bytes(&studio->scratch, "tone.ogg", bytes, size);
}

static void assert_tone(const Studio *studio, uint32_t from, uint32_t frames) {
    uint32_t rises = 0;
    double power = 0;
    assert_that(from + frames < studio->heard.count);
    for (uint32_t i = from; i < from + frames; i++) {
        rises += studio->heard.frames[i][1] < 0 && studio->heard.frames[i + 1][1] >= 0;
        power += pow(studio->heard.frames[i][1], 2) / frames;
    }
    assert_near(rises, 600.0 * frames / WAVE_RATE, 3);
    assert_near(sqrt(power), 0.25 * 32767 / M_SQRT2, 300);
}

static void an_effect_starts_with_its_picture(void **state) {
    Studio *studio = *state;
    start(studio, 100, false);
    pass(studio, WAVE_RATE / 4);
    const Event event = {.tick = TICK, .payload = sound_encode_effect(&(SoundEffect){"beep", 1})};
    const uint32_t before = written(studio);
    show(studio, &event);
    const uint32_t after = written(studio);
    blob_release(event.payload);
    pass(studio, BEEP + 2 * BUFFERED);
    play(studio, (SoundEffect){"beep", 1}, (Event){.tick = TICK - 19}); // Too late.
    play(studio, (SoundEffect){"beep", 1}, (Event){.kind = EVENT_BURST});
    finish(studio);
    assert_in_range(wave_onset(&studio->heard, 0), before, after + BUFFERED);
    assert_levels(studio, 0, 1, 1);
    assert_int_equal(count_between(studio, 1, INT16_MAX), BEEP);
}

static void an_effect_is_panned_and_fades_with_distance(void **state) {
    static const struct {
        EventPlace place;
        Vec2 position;
        double left, right;
    } cases[] = {
        {EVENT_IN_SCENE, {1000, 40}, 1, 1},         {EVENT_IN_SCENE, {900, 0}, 1, 0.25},
        {EVENT_IN_SCENE, {1050, 0}, 0.625, 1},      {EVENT_IN_SCENE, {1200, 0}, 0.0625, 0.25},
        {EVENT_IN_SCENE, {1000, -150}, 0.25, 0.25}, {EVENT_ON_SCREEN, {200, 50}, 0.25, 1},
    };
    Studio *studio = *state;
    start(studio, 100, false);
    uint32_t starts[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        starts[i] = play(studio, (SoundEffect){"beep", 1},
                         (Event){.place = cases[i].place, .position = cases[i].position});
    }
    const uint32_t far = play(studio, (SoundEffect){"beep", 1}, (Event){.place = EVENT_IN_SCENE});
    finish(studio);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_levels(studio, starts[i], cases[i].left, cases[i].right);
    }
    assert_int_equal(wave_onset(&studio->heard, far), studio->heard.count);
}

static void volume_and_mute_follow_the_flags_and_the_keys(void **state) {
    Studio *studio = *state;
    start(studio, 50, true);
    play(studio, (SoundEffect){"beep", 1}, (Event){0});
    press(studio, SDLK_F6);
    play(studio, (SoundEffect){"beep", 0.5F}, (Event){0});
    press(studio, SDLK_F8);
    const uint32_t louder = play(studio, (SoundEffect){"beep", 1}, (Event){0});
    press(studio, SDLK_F7);
    press(studio, SDLK_F7);
    const uint32_t quieter = play(studio, (SoundEffect){"beep", 1}, (Event){0});
    press(studio, SDLK_F6);
    play(studio, (SoundEffect){"beep", 1}, (Event){0});
    finish(studio);
    assert_levels(studio, 0, 0.125, 0.125);
    assert_levels(studio, louder, 0.36, 0.36);
    assert_levels(studio, quieter, 0.16, 0.16);
    assert_int_equal(count_between(studio, 1, INT16_MAX), 3 * BEEP);
}

static void an_ogg_plays_as_an_effect(void **state) {
    Studio *studio = *state;
    add_ogg(studio);
    start(studio, 100, false);
    play(studio, (SoundEffect){"tone", 1}, (Event){0});
    pass(studio, WAVE_RATE / 5);
    finish(studio);
    const uint32_t onset = wave_onset(&studio->heard, 0);
    assert_tone(studio, onset, WAVE_RATE / 5 - 200);
    assert_int_equal(wave_onset(&studio->heard, onset + WAVE_RATE / 5 + 100), studio->heard.count);
}

static void an_ogg_loops_as_music(void **state) {
    Studio *studio = *state;
    add_ogg(studio);
    start(studio, 100, false);
    declare(studio, 0, &(Music){"tone", 1, 0, 7});
    await_level(studio, 100, INT16_MAX);
    pass(studio, WAVE_RATE);
    finish(studio);
    assert_tone(studio, wave_onset(&studio->heard, 0) + 500, WAVE_RATE - 1000);
}

static void music_loops_without_a_gap(void **state) {
    Studio *studio = *state;
    start(studio, 100, false);
    declare(studio, 0, &(Music){"saw", 1, 0, TICK});
    await_level(studio, 1000, INT16_MAX);
    pass(studio, 5 * LOOP);
    finish(studio);
    uint32_t seam = wave_onset(&studio->heard, 0) + 1000;
    while (seam < studio->heard.count && studio->heard.frames[seam][0] != 1000) {
        seam++;
    }
    assert_that(seam + 3 * LOOP < studio->heard.count);
    for (uint32_t i = 0; i < 3 * LOOP; i++) {
        assert_int_equal(studio->heard.frames[seam + i][0], 1000 + i % LOOP);
    }
}

static void a_late_joiner_comes_in_where_the_music_is(void **state) {
    Studio *studio = *state;
    wave_write(&studio->scratch, "long.wav", WAVE_RATE, 4 * WAVE_RATE, 0, 4000);
    start(studio, 100, false);
    declare(studio, 0, &(Music){"long", 1, 0, TICK - 7 * 60});
    await_level(studio, 1, INT16_MAX);
    pass(studio, LOOP);
    finish(studio);
    assert_near(studio->heard.frames[wave_onset(&studio->heard, 0) + 480][0], 3010, 2);
}

static void stopped_music_takes_up_where_the_next_picture_is(void **state) {
    Studio *studio = *state;
    wave_write(&studio->scratch, "long.wav", WAVE_RATE, 60 * WAVE_RATE, 0, 6000);
    start(studio, 100, false);
    declare(studio, 0, &(Music){"long", 1, 0, TICK});
    await_level(studio, 1, INT16_MAX);
    speaker_stop_music(studio->speaker);
    declare(studio, 0, &(Music){"long", 1, 0, TICK - 7 * 60});
    await_level(studio, 700, INT16_MAX);
    finish(studio);
    assert_int_equal(count_between(studio, 400, 690), 0);
}

static void a_players_own_music_fades_in_place_of_the_matchs(void **state) {
    Studio *studio = *state;
    start(studio, 100, false);
    declare(studio, 0, &(Music){"high", 1, 0, TICK});
    await_level(studio, LEVEL, LEVEL);
    declare(studio, 1, &(Music){"low", 0.5F, 0.5F, TICK});
    await_level(studio, -LEVEL / 2, -LEVEL / 2);
    declare(studio, 1, &(Music){.name = ""});
    await_level(studio, 0, 0);
    declare(studio, 1, NULL);
    await_level(studio, LEVEL, LEVEL);
    finish(studio);
    // Half of each fade is spent in the middle half of its range.
    assert_near(count_between(studio, LEVEL / 4, LEVEL * 3 / 4),
                (0.005 + 0.25 + 0.005) * WAVE_RATE / 2, 150);
    assert_near(count_between(studio, -LEVEL * 3 / 8, -LEVEL / 8), (0.25 + 0.5) * WAVE_RATE / 2,
                150);
}

static void a_damaged_or_missing_sound_is_reported_once(void **state) {
    Studio *studio = *state;
    scratch_write(&studio->scratch, "torn.ogg", "OggS and then nothing of use");
    start(studio, 100, false);
    declare(studio, 0, &(Music){"torn", 1, 0, TICK});
    for (int i = 0; i < 2; i++) {
        play(studio, (SoundEffect){"torn", 1}, (Event){0});
        play(studio, (SoundEffect){"absent", 1}, (Event){0});
    }
    play(studio, (SoundEffect){"beep", 1}, (Event){0});
    finish(studio);
    assert_levels(studio, 0, 1, 1);
    fflush(studio->log.file);
    assert_string_equal(
        studio->logged,
        ": warning: torn.ogg: this sound is cut short; export or copy it again\n"
        ": warning: this copy of the game has no sound \"absent\"; get the server's copy\n");
}

static void no_audio_device_is_no_error(void **state) {
    Studio *studio = *state;
    setenv("SDL_AUDIODRIVER", "none", true);
    start(studio, 100, false);
    assert_null(studio->speaker);
    show(studio, NULL);
    fflush(studio->log.file);
    assert_contains(studio->logged, "playing without sound");
    assert_null(strstr(studio->logged, "warning"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void another_folder_is_played_at_the_volume_that_was_chosen(void **state) {
    Studio *studio = *state;
    start(studio, 60, false);
    press(studio, SDLK_F7);
    declare(studio, 0, &(Music){.name = "high", .volume = 1, .start_tick = TICK});
    await_level(studio, LEVEL / 4 - 2, LEVEL / 4 + 2);

    wave_write(&studio->scratch, "high.wav", WAVE_RATE, 2 * LOOP, -LEVEL, -LEVEL);
    Folder *former = studio->folder;
    Error error;
    assert_ok(folder_open(studio->scratch.text, &studio->folder, &error), &error);
    studio->speaker =
        speaker_renew(studio->speaker, &(SpeakerOptions){studio->folder, &studio->log, 60, false});
    folder_close(former);

    await_level(studio, -LEVEL / 4 - 2, -LEVEL / 4 + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_effect_starts_with_its_picture),
        TEST(another_folder_is_played_at_the_volume_that_was_chosen),
        TEST(an_effect_is_panned_and_fades_with_distance),
        TEST(volume_and_mute_follow_the_flags_and_the_keys),
        TEST(an_ogg_plays_as_an_effect),
        TEST(an_ogg_loops_as_music),
        TEST(music_loops_without_a_gap),
        TEST(a_late_joiner_comes_in_where_the_music_is),
        TEST(stopped_music_takes_up_where_the_next_picture_is),
        TEST(a_players_own_music_fades_in_place_of_the_matchs),
        TEST(a_damaged_or_missing_sound_is_reported_once),
        TEST(no_audio_device_is_no_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
