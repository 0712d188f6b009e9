#include "protocol/listing.h"

#include "protocol/message_parts.h"

void listing_send_request(Transport *transport, PeerId peer, const Credentials *credentials) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_LIST, 2);
    message_write_credentials(&writer, credentials);
    message_send(transport, peer, &writer);
}

void listing_read_request(Reader *reader, Credentials *out) {
    message_read_credentials(reader, out);
}

static void send_game(Transport *transport, PeerId peer, const ListedGame *game) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_LISTED_GAME, 5);
    clean_text_write(&writer, game->name);
    clean_text_write(&writer, game->title);
    writer_uint(&writer, game->max_players);
    writer_uint(&writer, game->players);
    writer_uint(&writer, game->matches);
    message_send(transport, peer, &writer);
}

static void send_match(Transport *transport, PeerId peer, const ListedMatch *match) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_LISTED_MATCH, 4);
    writer_uint(&writer, match->id);
    writer_uint(&writer, match->game);
    writer_uint(&writer, match->players);
    writer_uint(&writer, match->spectators);
    message_send(transport, peer, &writer);
}

void listing_send(Transport *transport, PeerId peer, const Listing *listing) {
    for (uint32_t i = 0; i < listing->game_count; i++) {
        send_game(transport, peer, &listing->games[i]);
    }
    for (uint32_t i = 0; i < listing->match_count; i++) {
        send_match(transport, peer, &listing->matches[i]);
    }
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_LIST_END, 2);
    clean_text_write(&writer, listing->server_name);
    writer_uint(&writer, listing->matches_left_out);
    message_send(transport, peer, &writer);
}

static void read_game(Reader *reader, Listing *listing) {
    ListedGame game = {0};
    clean_text_read(reader, game.name, sizeof game.name);
    clean_text_read(reader, game.title, sizeof game.title);
    game.max_players = message_read_between(reader, 1, GAME_PLAYERS_MAX);
    game.players = reader_uint32(reader);
    game.matches = reader_uint32(reader);
    message_expect(reader, listing->game_count < LISTING_GAMES_MAX);
    if (!*reader->failed) {
        listing->games[listing->game_count++] = game;
    }
}

static void read_match(Reader *reader, Listing *listing) {
    ListedMatch match = {.id = message_read_between(reader, 1, UINT32_MAX)};
    match.game = reader_uint32(reader);
    match.players = reader_uint32(reader);
    match.spectators = reader_uint32(reader);
    message_expect(reader,
                   match.game < listing->game_count && listing->match_count < LISTING_MATCHES_MAX);
    if (!*reader->failed) {
        listing->matches[listing->match_count++] = match;
    }
}

bool listing_read(Reader *reader, uint32_t kind, Listing *listing) {
    if (kind == MESSAGE_LISTED_GAME) {
        read_game(reader, listing);
    } else if (kind == MESSAGE_LISTED_MATCH) {
        read_match(reader, listing);
    } else {
        message_expect(reader, kind == MESSAGE_LIST_END);
        clean_text_read(reader, listing->server_name, sizeof listing->server_name);
        listing->matches_left_out = reader_uint32(reader);
    }
    return kind == MESSAGE_LIST_END && !*reader->failed;
}
