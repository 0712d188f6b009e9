// The small files, as a bundle whose names choose their readers: bans, known servers, the menu's
// memory, passwords, keys, the headers of sounds and fonts, a download's manifest and a cached
// atlas.
#include <math.h>
#include <stdio.h>

#include "client/draw/pack_cache.h"
#include "client/menu/habits.h"
#include "protocol/download.h"
#include "protocol/trust/key_file.h"
#include "protocol/trust/known_servers.h"
#include "protocol/trust/password_file.h"
#include "server/directory/ban_file.h"
#include "server/handover/fleet_secret.h"
#include "shared/base/utf8.h"
#include "shared/content/font_list.h"
#include "shared/content/sound_info.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/tape.h"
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

// What is accepted may be written below a folder, and must survive being passed on.
static void read_manifest(const Bundle *bundle, const char *path) {
    (void)bundle;
    size_t size = 0;
    void *bytes = SDL_LoadFile(path, &size);
    Manifest first, second = {0};
    Error error;
    if (manifest_decode(bytes, size, &first, &error) == STATUS_OK) {
        Writer again = writer_growing(MANIFEST_BYTES_MAX);
        manifest_encode(&first, &again);
        REQUIRE(manifest_decode(again.bytes, again.size, &second, &error) == STATUS_OK);
        REQUIRE(second.count == first.count);
        for (uint32_t i = 0; i < first.count; i++) {
            const char *name = first.items[i].path;
            REQUIRE(strcmp(name, second.items[i].path) == 0);
            REQUIRE(name[0] != '/' && name[0] != '.' && !strstr(name, "/.") && !strchr(name, '\\'));
        }
        free(again.bytes);
    }
    manifest_free(&first);
    manifest_free(&second);
    SDL_free(bytes);
}

// Each three bytes are a place in the file, and what to put there.
static void damage(const char *path, Tape changes) {
    SDL_RWops *file = SDL_RWFromFile(path, "r+b");
    REQUIRE(file);
    while (changes.size >= 3) {
        SDL_RWseek(file, tape_word(&changes), RW_SEEK_SET);
        SDL_WriteU8(file, tape_byte(&changes));
    }
    SDL_RWclose(file);
}

// To get past the checksum, the input is a pack's frames and cuts, and then damage to its file.
static void read_cached_atlas(const Bundle *bundle, const char *path) {
    size_t size = 0;
    void *bytes = SDL_LoadFile(path, &size);
    struct {
        PackFrame frames[2];
        PackCut cuts[2];
    } parts = {0};
    Tape tape = {bytes, size};
    const Tape given = tape_span(&tape, sizeof parts);
    memcpy(&parts, given.bytes, given.size);
    Pack pack = {parts.frames, parts.cuts, .frame_count = 2, .cut_count = 2, .page_count = 1}, read;
    REQUIRE(image_create(8, 8, &pack.pages[0]));
    PackCache cache = {.bytes_max = PACK_CACHE_BYTES_USUAL};
    snprintf(cache.folder.text, sizeof cache.folder.text, "%s", bundle->folder->text);
    pack_cache_write(&cache, (PackKey){0}, &pack);
    const ScratchPath file = scratch_path(bundle->folder, "00000000000000000000000000000000.pack");
    damage(file.text, tape);
    if (pack_cache_read(&cache, (PackKey){0}, pack.frame_count, &read)) {
        for (const PackFrame *frame = read.frames; frame < read.frames + read.frame_count;
             frame++) {
            for (uint32_t i = 0; i < frame->cut_count; i++) {
                REQUIRE(read.cuts[frame->first_cut + i].page < read.page_count);
            }
        }
        REQUIRE(memcmp(read.frames, parts.frames, sizeof parts.frames) == 0);
        pack_free(&read);
    }
    REQUIRE(remove(file.text) == 0);
    image_free(&pack.pages[0]);
    SDL_free(bytes);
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
    {"manifest", read_manifest},
    {"atlas", read_cached_atlas},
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
