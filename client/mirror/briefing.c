#include "client/mirror/briefing.h"

#include <string.h>

static void read_textures(Briefing *briefing, Reader *reader) {
    Reader names =
        message_read_textures(reader, briefing->textures.count, briefing->welcome.texture_count);
    while (names.left > 0 && !*reader->failed) {
        char name[MESSAGE_TEXTURE_NAME_BYTES];
        reader_string(&names, name, sizeof name);
        char *copy = strdup(name);
        if (!copy || !array_push(&briefing->textures, copy)) {
            free(copy);
            *reader->failed = true;
        }
    }
}

void briefing_read(Briefing *briefing, MessageKind kind, Reader *reader) {
    const bool is_welcomed = briefing->welcome.match_id != 0;
    if (kind == MESSAGE_WELCOME && !is_welcomed) {
        message_read_welcome(reader, &briefing->welcome);
    } else if (kind == MESSAGE_BUTTONS && is_welcomed) {
        message_read_buttons(reader, &briefing->welcome.game, &briefing->buttons_received);
    } else if (kind == MESSAGE_TEXTURES && is_welcomed) {
        read_textures(briefing, reader);
    } else {
        *reader->failed = true;
    }
}

bool briefing_is_complete(const Briefing *briefing) {
    return briefing->welcome.match_id != 0 &&
           briefing->buttons_received == briefing->welcome.game.button_count &&
           briefing->textures.count == briefing->welcome.texture_count;
}

void briefing_free(Briefing *briefing) {
    for (uint32_t i = 0; i < briefing->textures.count; i++) {
        free(briefing->textures.items[i]);
    }
    array_free(&briefing->textures);
    *briefing = (Briefing){0};
}

void briefing_move(Briefing *to, Briefing *from) {
    briefing_free(to);
    *to = *from;
    *from = (Briefing){0};
}
