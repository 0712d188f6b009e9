// The small files, as a bundle whose names choose their readers: bans, known servers, the menu's
// memory, passwords, keys, and the headers of sounds and fonts.
#include <math.h>

#include "client/menu/habits.h"
#include "protocol/trust/key_file.h"
#include "protocol/trust/known_servers.h"
#include "protocol/trust/password_file.h"
#include "server/directory/ban_file.h"
#include "server/handover/fleet_secret.h"
#include "shared/base/utf8.h"
#include "shared/content/font_list.h"
#include "shared/content/sound_info.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/bundle.h"

// What is read is written at the next ban, and must then read the same.
static void read_bans(const Bundle *bundle, const char *path) {
    BanList first = {0}, second = {0};
    Error error;
    if (bundle_accepted(bundle, ban_file_read(path, &first, &error), &error)) {
        REQUIRE(ban_file_write(path, &first, &error) == STATUS_OK);
        REQUIRE(ban_file_read(path, &second, &error) == STATUS_OK && second.count == first.count);
        for (uint32_t i = 0; i < first.count; i++) {
            const Ban *a = &first.items[i], *b = &second.items[i];
            REQUIRE(a->id == b->id && a->host == b->host && public_key_equal(&a->key, &b->key));
            REQUIRE(strcmp(a->name, b->name) == 0 && strcmp(a->reason, b->reason) == 0);
        }
    }
    array_free(&first);
    array_free(&second);
}

// Trusting one server must not change what is thought of another.
static void read_known_servers(const Bundle *bundle, const char *path) {
    (void)path;
    const char *folder = bundle->folder->text;
    const PublicKey key = {{1}};
    KnownServer before, after;
    Error error;
    if (bundle_accepted(bundle, known_servers_check(folder, "host", 7, &key, &before, &error),
                        &error)) {
        REQUIRE(known_servers_accept(folder, "new", 7, &key, &error) == STATUS_OK);
        REQUIRE(known_servers_check(folder, "host", 7, &key, &after, &error) == STATUS_OK);
        REQUIRE(after.verdict == before.verdict &&
                public_key_equal(&after.remembered, &before.remembered));
    }
}

static void read_menu(const Bundle *bundle, const char *path) {
    (void)path;
    Habits habits;
    Error error;
    bundle_accepted(bundle, habits_load(bundle->folder->text, &habits, &error), &error);
    REQUIRE(utf8_is_valid(habits.name, strlen(habits.name)));
    REQUIRE(utf8_is_valid(habits.address, strlen(habits.address)));
}

static void read_secret(const Bundle *bundle, const char *path) {
    Password password;
    FleetSecret secret;
    Error error;
    if (bundle_accepted(bundle, password_file_read(path, &password, &error), &error)) {
        REQUIRE(password.text[0] && !strchr(password.text, '\n'));
    }
    bundle_accepted(bundle, handover_read_secret(path, &secret, &error), &error);
}

static void read_key(const Bundle *bundle, const char *path) {
    KeyPair pair;
    PublicKey key;
    Error error;
    const bool is_secret = bundle_accepted(bundle, key_file_read(path, &pair, &error), &error);
    REQUIRE(bundle_accepted(bundle, key_file_read_public(path, &key, &error), &error) ||
            !is_secret);
}

static void read_sound_or_font(const Bundle *bundle, const char *path) {
    Folder *folder = NULL;
    FontList fonts;
    Error error;
    double seconds = 0;
    REQUIRE(folder_open(bundle->folder->text, &folder, &error) == STATUS_OK);
    const char *name = path + strlen(bundle->folder->text) + 1;
    if (bundle_accepted(bundle, sound_info_read(folder, name, &seconds, NULL, &error), &error)) {
        REQUIRE(seconds > 0 && isfinite(seconds));
    }
    bundle_accepted(bundle, font_list_read(folder, &fonts, &error), &error);
    folder_close(folder);
}

static const struct {
    const char *name;
    void (*read)(const Bundle *bundle, const char *path);
} READERS[] = {
    {"bans", read_bans},
    {"known_servers", read_known_servers},
    {"menu", read_menu},
    {"secret", read_secret},
    {"key", read_key},
    {"key.pub", read_key},
    {"s.wav", read_sound_or_font},
    {"s.ogg", read_sound_or_font},
    {"f.ttf", read_sound_or_font},
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Bundle bundle = bundle_unpack(data, size);
    for (uint32_t i = 0; i < bundle.count; i++) {
        for (size_t reader = 0; reader < COUNT_OF(READERS); reader++) {
            if (strcmp(bundle.names[i], READERS[reader].name) == 0) {
                READERS[reader].read(&bundle, scratch_path(bundle.folder, bundle.names[i]).text);
            }
        }
    }
    bundle_remove(&bundle);
    return 0;
}
