// The real programs play the game that is named on the command line, and none of them complains.
#include <SDL_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/system/fixture.h"

enum { COLORS = 1 << 12, COLORS_OF_A_PICTURE = 50 };

// With four bits to a channel. A blank screen, even with words on it, has about 16.
static int count_colors(const char *path) {
    SDL_Surface *loaded = IMG_Load(path);
    assert_that(loaded);
    SDL_Surface *image = SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_RGB444, 0);
    assert_that(image);
    bool seen[COLORS] = {false};
    int count = 0;
    for (ptrdiff_t y = 0; y < image->h; y++) {
        const uint16_t *row = (const uint16_t *)((const char *)image->pixels + y * image->pitch);
        for (int x = 0; x < image->w; x++) {
            count += !seen[row[x] % COLORS];
            seen[row[x] % COLORS] = true;
        }
    }
    SDL_FreeSurface(image);
    SDL_FreeSurface(loaded);
    return count;
}

static void assert_ends_well(Process *process) {
    const int status = process_wait(process);
    const char *errors = process_errors(process);
    if (status != 0 || strstr(errors, "warning: ") || strstr(errors, "error: ")) {
        fail_msg("it ended with %d, having said:\n%s", status, errors);
    }
}

static void a_client_downloads_and_draws_it_with_no_warning(void **state) {
    Fixture *fixture = *state;
    // Under another name, or the client would use the bundled files.
    const ScratchPath copy = scratch_path(&fixture->folder, "copy");
    assert_ends_well(FIXTURE_START(fixture, "/bin/cp", "-r", getenv("GAME"), copy.text));
    fixture_serve(fixture, copy.text);
    Process *client = FIXTURE_SHOOT(fixture, "1.5", "join", fixture->server, "--json");
    assert_ends_well(client);
    assert_true(process_json_number(client, "downloaded_bytes") > 0);
    assert_int_equal(process_json_number(client, "mismatches"), 0);
    assert_in_range(count_colors(fixture->png.text), COLORS_OF_A_PICTURE, COLORS);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: games-draw GAME\n", stderr);
        return EXIT_FAILURE;
    }
    setenv("GAME", argv[1], true); // The fixture takes up cmocka's only argument.
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_client_downloads_and_draws_it_with_no_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
