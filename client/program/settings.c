#include "client/program/settings.h"

#include <string.h>
#include <uv.h>

#include "client/fetch/fetch.h"
#include "client/program/overlay.h"
#include "shared/base/utf8.h"
#include "shared/content/game_info.h"

Settings settings_default(void) {
    return (Settings){.show = "",
                      .after_seconds = 1,
                      .volume_percent = 100,
                      .cache_megabytes = FETCH_CACHE_MEGABYTES,
                      .impairment.seed = uv_hrtime()};
}

bool settings_parse(const Settings *settings, const Command *command, int argc, char **argv,
                    Arguments *out) {
    if (!arguments_parse(command, argc, argv, out)) {
        return false;
    }
    const char *name = settings->name ? settings->name : "";
    if (settings->after_given && !settings->screenshot) {
        out->exit_status = arguments_refuse(command, "--after needs --screenshot FILE");
    } else if (!overlay_parse(settings->show, &(uint32_t){0})) {
        out->exit_status = arguments_refuse(
            command, "--show is '%s'; use stats, bodies or inspector, with commas between",
            settings->show);
    } else if (!utf8_is_valid(name, strlen(name))) {
        out->exit_status = arguments_refuse(command, "--name is not UTF-8 text");
    } else if (strlen(name) >= PLAYER_NAME_BYTES) {
        out->exit_status = arguments_refuse(command, "--name has %zu bytes; use at most %d",
                                            strlen(name), PLAYER_NAME_BYTES - 1);
    } else {
        return true;
    }
    return false;
}
