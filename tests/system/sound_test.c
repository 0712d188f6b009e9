// From a line of Lua to the samples that the real client writes.
#include <stdlib.h>
#include <string.h>

#include "tests/support/wave.h"
#include "tests/system/fixture.h"

enum { FRAMES = 2400 };

static Recording record(Fixture *fixture, const char *flag) {
    const ScratchPath game = fixture_write_game(
        fixture, "function game.join() scene:add { x = 200, y = 50 }:run(action.sequence { "
                 "action.wait(0.5), action.sound('beep'), action.wait(1), action.call('stop') }) "
                 "end function game.stop() match:finish() end");
    wave_write(&game, "beep.wav", WAVE_RATE, FRAMES, 8000, 8000);
    const ScratchPath output = scratch_path(&fixture->folder, "heard.raw");
    setenv("SDL_DISKAUDIOFILE", output.text, true);
    Process *client = FIXTURE_START(fixture, "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=disk",
                                    "juggler", "play", game.text, flag);
    assert_int_equal(process_wait(client), 0);
    return wave_read_recording(output.text);
}

static void a_sound_at_the_right_edge_is_heard_there_once(void **state) {
    const Recording heard = record(*state, "--volume=50");
    const uint32_t onset = wave_onset(&heard, 0);
    assert_that(onset + FRAMES < heard.count);
    assert_near(heard.frames[onset][0], 500, 5);
    assert_near(heard.frames[onset][1], 2000, 1);
    assert_int_equal(wave_onset(&heard, onset + FRAMES), heard.count);
    free(heard.frames);
}

static void a_muted_client_writes_silence(void **state) {
    const Recording heard = record(*state, "--mute");
    assert_true(heard.count > FRAMES);
    assert_int_equal(wave_onset(&heard, 0), heard.count);
    free(heard.frames);
}

static void a_missing_sound_card_costs_one_line(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, "function game.join() match:finish() end");
    wave_write(&game, "beep.wav", WAVE_RATE, FRAMES, 8000, 8000);
    Process *client = FIXTURE_START(fixture, "SDL_VIDEODRIVER=dummy", "SDL_AUDIODRIVER=alsa",
                                    "AUDIODEV=absent", "juggler", "play", game.text);
    assert_int_equal(process_wait(client), 0);
    assert_contains(process_errors(client), "playing without sound");
    assert_null(strstr(process_errors(client), "ALSA lib"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_sound_at_the_right_edge_is_heard_there_once),
        FIXTURE_TEST(a_muted_client_writes_silence),
        FIXTURE_TEST(a_missing_sound_card_costs_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
