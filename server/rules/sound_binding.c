#include "server/rules/sound_binding.h"

#include <string.h>

#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/events.h"
#include "server/sim/node.h"
#include "shared/base/utf8.h"

enum { WORK_TO_PLAY = 60 };

static const ListedSound *read_sound(lua_State *lua, int index, const char *what) {
    const char *name = value_string(lua, index, what);
    const ListedSound *sound = NULL;
    sandbox_charge(lua, WORK_TO_PLAY);
    mistake_check(lua, sound_list_resolve(rules_of(lua)->options.source->sounds, name, &sound,
                                          mistake_error(lua)));
    return sound;
}

// The option `name` of a table, from 0 to `highest`; 1 if it is not there.
static float read_amount(lua_State *lua, int table, const char *name, int highest) {
    const double amount = value_push_option(lua, table, name) ? value_number(lua, -1, name) : 1;
    if (amount < 0 || amount > highest) {
        mistake_raise(lua, "%s is %g; use 0 to %d", name, amount, highest);
    }
    lua_pop(lua, 1);
    return (float)amount;
}

static SoundEffect read_effect(lua_State *lua, int index, const char *const *options,
                               size_t count) {
    const ListedSound *sound = read_sound(lua, index, "the sound's name");
    if (sound->seconds > SOUND_EFFECT_SECONDS_MAX) {
        mistake_raise(lua,
                      "the sound \"%s\" lasts %.1f seconds, and an effect may last %d; shorten it, "
                      "or set match.music to it",
                      sound->name, sound->seconds, SOUND_EFFECT_SECONDS_MAX);
    }
    SoundEffect effect = {.volume = 1};
    memcpy(effect.name, sound->name, sizeof effect.name);
    if (!lua_isnoneornil(lua, index + 1)) {
        value_options(lua, index + 1, "a sound's table of options", options, count);
        effect.volume = read_amount(lua, index + 1, "volume", 1);
    }
    return effect;
}

SoundEffect sound_binding_read_effect(lua_State *lua, int index) {
    static const char *const options[] = {"volume"};
    return read_effect(lua, index, options, COUNT_OF(options));
}

static void emit(Scene *scene, const SoundEffect *effect, EventRequest request) {
    request.kind = EVENT_SOUND;
    request.payload = sound_encode_effect(effect);
    if (request.payload) {
        events_emit(scene, &request);
        blob_release(request.payload);
    }
}

// A root's origin is a corner of the view, which is not where anyone means a sound to be.
static EventRequest request_from(const Scene *scene, NodeId node) {
    const bool is_root = !node || node_appearance(scene, node)->words[WORD_PARENT] == 0;
    return (EventRequest){.node = node, .is_placed = !is_root};
}

int sound_binding_play_on_node(lua_State *lua) {
    static const char *const options[] = {"volume", "at", "player"};
    const NodeId node = (NodeId)object_self(lua, &NODE_CLASS)->id;
    const SoundEffect effect = read_effect(lua, 2, options, COUNT_OF(options));
    EventRequest request = request_from(rules_of(lua)->scene, node);
    if (!lua_isnoneornil(lua, 3)) {
        if (value_push_option(lua, 3, "at")) {
            request.is_placed = true;
            request.offset = value_pair(lua, lua_gettop(lua), "at");
        }
        if (value_push_option(lua, 3, "player")) {
            request.audience =
                (PlayerId)object_check(lua, lua_gettop(lua), &PLAYER_CLASS, "player")->id;
        }
    }
    emit(rules_of(lua)->scene, &effect, request);
    return 0;
}

int sound_binding_play_for_player(lua_State *lua) {
    const PlayerId player = (PlayerId)object_self(lua, &PLAYER_CLASS)->id;
    const SoundEffect effect = sound_binding_read_effect(lua, 2);
    emit(rules_of(lua)->scene, &effect, (EventRequest){.audience = player});
    return 0;
}

Status sound_binding_on_sound(void *rules, const char *name, float volume, NodeId node,
                              Error *error) {
    (void)error;
    Scene *scene = ((Rules *)rules)->scene;
    SoundEffect effect = {.volume = volume};
    utf8_copy(effect.name, sizeof effect.name, name);
    emit(scene, &effect, request_from(scene, node));
    return STATUS_OK;
}

static bool is_of_player(const Access *access) {
    return access->object->class == &PLAYER_CLASS;
}

// Zero for a player who has no hud yet.
static NodeId hud_of(const Access *access) {
    return is_of_player(access) ? player_object_find(access->lua, access->id)->hud : SCENE_HUD;
}

static bool read_declared(const Access *access, Music *out) {
    const NodeId hud = hud_of(access);
    const Blob *blob = hud ? node_appearance(access->scene, hud)->declared[DECLARED_MUSIC] : NULL;
    return blob && sound_decode_music(blob, out);
}

void sound_binding_get_music(const Access *access) {
    Music music;
    sandbox_charge(access->lua, WORK_TO_PLAY);
    if (!read_declared(access, &music)) {
        lua_pushnil(access->lua);
    } else if (music.name[0]) {
        lua_pushstring(access->lua, music.name);
    } else {
        lua_pushboolean(access->lua, false);
    }
}

static Music read_music(lua_State *lua, int index) {
    static const char *const options[] = {"name", "volume", "fade"};
    Music music = {.volume = 1, .fade_seconds = 1};
    if (!lua_toboolean(lua, index)) {
        return music;
    }
    if (lua_istable(lua, index)) {
        value_options(lua, index, "music", options, COUNT_OF(options));
        music.volume = read_amount(lua, index, "volume", 1);
        music.fade_seconds = read_amount(lua, index, "fade", SOUND_FADE_SECONDS_MAX);
        value_push_option(lua, index, "name");
        index = lua_gettop(lua);
    }
    memcpy(music.name, read_sound(lua, index, "the music's name")->name, sizeof music.name);
    return music;
}

void sound_binding_set_music(const Access *access) {
    lua_State *lua = access->lua;
    NodeId hud = hud_of(access);
    if (lua_isnil(lua, access->value)) {
        if (hud) {
            node_declare(access->scene, hud, DECLARED_MUSIC, NULL);
        }
        return;
    }
    Music music = read_music(lua, access->value);
    Music former;
    const bool goes_on = read_declared(access, &former) && strcmp(former.name, music.name) == 0;
    music.start_tick = goes_on ? former.start_tick : scene_tick(access->scene);
    if (!hud) {
        mistake_check(lua, player_hud(access->scene, access->id, &hud, mistake_error(lua)));
    }
    Blob *blob = sound_encode_music(&music);
    if (!blob) {
        sandbox_halt_for_memory(lua);
    }
    node_declare(access->scene, hud, DECLARED_MUSIC, blob);
    blob_release(blob);
}
