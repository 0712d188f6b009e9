#include "protocol/discovery/discovery.h"

#include <string.h>

#include "protocol/clean_text.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"

// A cookie's datagrams (protocol/link/cookie.h) differ in the last of these bytes.
static const uint8_t MAGIC[] = {0xFF, 0xFF, 'J', 'G', 'L', 'R', 'D'};
enum { KIND_AT = 7, TOKEN_AT = 8, BODY_AT = 16 };
enum { TAKES_PASSWORD = 1, TAKES_PASS = 2 };

static bool has_head(const uint8_t *bytes, size_t size, uint8_t kind) {
    return size >= BODY_AT && memcmp(bytes, MAGIC, sizeof MAGIC) == 0 && bytes[KIND_AT] == kind;
}

void discovery_encode_query(uint64_t token, uint8_t out[DISCOVERY_QUERY_BYTES]) {
    memset(out, 0, DISCOVERY_QUERY_BYTES);
    memcpy(out, MAGIC, sizeof MAGIC);
    out[KIND_AT] = '?';
    memcpy(out + TOKEN_AT, &token, sizeof token);
}

static void write_name(Writer *writer, const char *name) {
    char clean[DISCOVERY_NAME_BYTES];
    clean_text(clean, sizeof clean, name, strlen(name));
    writer_string(writer, clean);
}

static void write_advert(Writer *writer, const Advert *advert, uint32_t game_count) {
    writer_array(writer, 9);
    writer_uint(writer, advert->version);
    write_name(writer, advert->name);
    writer_binary(writer, advert->key.bytes, sizeof advert->key.bytes);
    writer_uint(writer, advert->port);
    writer_uint(writer, advert->players);
    writer_uint(writer, advert->matches);
    writer_int(writer, (advert->takes_password ? TAKES_PASSWORD : 0) |
                           (advert->takes_pass ? TAKES_PASS : 0));
    writer_uint(writer, advert->game_total);
    writer_array(writer, game_count);
    for (uint32_t i = 0; i < game_count; i++) {
        writer_array(writer, 4);
        write_name(writer, advert->games[i].name);
        write_name(writer, advert->games[i].title);
        writer_uint(writer, advert->games[i].players);
        writer_uint(writer, advert->games[i].matches);
    }
}

size_t discovery_answer(const Advert *advert, const uint8_t *query, size_t size, uint8_t *reply) {
    REQUIRE(advert->game_count <= DISCOVERY_GAMES_MAX);
    if (!has_head(query, size, '?')) {
        return 0;
    }
    memcpy(reply, query, BODY_AT);
    reply[KIND_AT] = '!';
    for (uint32_t left_out = 0; left_out <= advert->game_count; left_out++) {
        Writer writer = writer_into(reply + BODY_AT, size - BODY_AT);
        write_advert(&writer, advert, advert->game_count - left_out);
        if (!writer.failed) {
            return BODY_AT + writer.size;
        }
    }
    return 0;
}

static void read_games(Reader games, Advert *out) {
    while (games.left > 0 && out->game_count < DISCOVERY_GAMES_MAX) {
        AdvertGame *game = &out->games[out->game_count++];
        Reader fields = reader_array(&games);
        clean_text_read(&fields, game->name, sizeof game->name);
        clean_text_read(&fields, game->title, sizeof game->title);
        game->players = reader_uint32(&fields);
        game->matches = reader_uint32(&fields);
    }
    out->game_total = out->game_total < out->game_count ? out->game_count : out->game_total;
}

static void read_advert(Reader fields, Advert *out) {
    out->version = reader_uint32(&fields);
    clean_text_read(&fields, out->name, sizeof out->name);
    const msgpack_object_bin key = reader_binary(&fields);
    if (key.size == sizeof out->key.bytes) {
        memcpy(out->key.bytes, key.ptr, key.size);
    } else {
        *fields.failed = true;
    }
    out->port = (uint16_t)reader_int(&fields, 0, UINT16_MAX);
    out->players = reader_uint32(&fields);
    out->matches = reader_uint32(&fields);
    const uint32_t locks = reader_uint32(&fields);
    out->takes_password = locks & TAKES_PASSWORD;
    out->takes_pass = locks & TAKES_PASS;
    out->game_total = reader_uint32(&fields);
    read_games(reader_array(&fields), out);
}

bool discovery_decode_reply(const uint8_t *reply, size_t size, uint64_t *token, Advert *out) {
    *out = (Advert){0};
    if (!has_head(reply, size, '!')) {
        return false;
    }
    memcpy(token, reply + TOKEN_AT, sizeof *token);
    Unpacker unpacker = {0};
    bool failed = false;
    Reader body = reader_open(&unpacker, reply + BODY_AT, size - BODY_AT, &failed);
    read_advert(reader_array(&body), out);
    reader_free_unpacker(&unpacker);
    return !failed;
}
