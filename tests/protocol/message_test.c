#include "protocol/message.h"

#include <stdio.h>
#include <string.h>

#include "protocol/clean_text.h"
#include "protocol/company.h"
#include "protocol/listing.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

// A transport that keeps what it is sent.
typedef struct {
    Transport transport;
    uint32_t count;
    size_t sizes[64];
    uint8_t messages[64][MESSAGE_BYTES_MAX];
    Unpacker unpacker;
    bool failed;
} Outbox;

static bool keep(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                 size_t size) {
    (void)peer;
    Outbox *outbox = (Outbox *)transport;
    assert_int_equal(channel, CHANNEL_CONTROL);
    assert_that(size <= MESSAGE_BYTES_MAX && outbox->count < COUNT_OF(outbox->sizes));
    memcpy(outbox->messages[outbox->count], bytes, size);
    outbox->sizes[outbox->count++] = size;
    return true;
}

static int set_up(void **state) {
    static const struct TransportMethods methods = {.send = keep};
    Outbox *outbox = test_calloc(1, sizeof *outbox);
    outbox->transport.methods = &methods;
    *state = outbox;
    return 0;
}

static int tear_down(void **state) {
    Outbox *outbox = *state;
    reader_free_unpacker(&outbox->unpacker);
    test_free(outbox);
    return 0;
}

static Reader open_bytes(Outbox *outbox, const void *bytes, size_t size, uint32_t expected) {
    uint32_t kind;
    outbox->failed = false;
    const Reader reader = message_open(&outbox->unpacker, bytes, size, &kind, &outbox->failed);
    assert_false(outbox->failed);
    assert_int_equal(kind, expected);
    return reader;
}

static Reader open_sent(Outbox *outbox, uint32_t index, uint32_t expected) {
    return open_bytes(outbox, outbox->messages[index], outbox->sizes[index], expected);
}

static void hello_has_the_documented_bytes(void **state) {
    Outbox *outbox = *state;
    const Hello hello = {.version = 1, .game = "arena", .name = "Ann"};
    message_send_hello(&outbox->transport, 1, &hello);

    const char bytes[] = "\x9D\x02\x01\xA5"
                         "arena\0\xC2\xA3"
                         "Ann\xC4\0\xC2\xC2\xA0\xC2\xC4\0\xC4\0";
    assert_int_equal(outbox->sizes[0], sizeof bytes - 1);
    assert_memory_equal(outbox->messages[0], bytes, sizeof bytes - 1);

    const char plain[] = "\x97\x02\x01\xA0\0\xC2\xA3"
                         "Ann\xC4\0";
    Reader reader = open_bytes(outbox, plain, sizeof plain - 1, MESSAGE_HELLO);
    Hello read;
    message_read_hello(&reader, &read);
    assert_false(outbox->failed);
    assert_string_equal(read.name, "Ann");
}

static void largest_hello_fits_and_its_secrets_are_untouched(void **state) {
    Outbox *outbox = *state;
    Hello sent = {.version = 1,
                  .match_id = UINT32_MAX,
                  .ticket.size = MESSAGE_TICKET_BYTES,
                  .spectate = true,
                  .resume_only = true};
    memset(sent.game, 'g', sizeof sent.game - 1);
    memset(sent.name, 'n', sizeof sent.name - 1);
    memset(sent.code, 'c', sizeof sent.code - 1);
    memset(sent.credentials.password, ' ', sizeof sent.credentials.password - 1);
    memset(sent.credentials.pass, 0xFF, sizeof sent.credentials.pass - 1);
    message_send_hello(&outbox->transport, 1, &sent);

    Reader reader = open_sent(outbox, 0, MESSAGE_HELLO);
    Hello read;
    message_read_hello(&reader, &read);
    assert_false(outbox->failed);
    assert_true(read.spectate && !read.is_private && read.resume_only);
    assert_string_equal(read.code, sent.code);
    assert_memory_equal(&read.credentials, &sent.credentials, sizeof sent.credentials);
}

static void listing_stays_within_its_limits(void **state) {
    Outbox *outbox = *state;
    const uint8_t game[] = {0x96, MESSAGE_LISTED_GAME, 0xA1, 'g', 0xA1, 'G', 4, 0, 0};
    const uint8_t match[] = {0x95, MESSAGE_LISTED_MATCH, 7, 0, 1, 0};
    Listing listing = {0};
    Reader reader = open_bytes(outbox, match, sizeof match, MESSAGE_LISTED_MATCH);
    listing_read(&reader, MESSAGE_LISTED_MATCH, &listing);
    assert_true(outbox->failed); // Its game is unknown.
    for (uint32_t i = 0; i <= LISTING_MATCHES_MAX; i++) {
        reader = open_bytes(outbox, game, sizeof game, MESSAGE_LISTED_GAME);
        listing_read(&reader, MESSAGE_LISTED_GAME, &listing);
        assert_int_equal(outbox->failed, i >= LISTING_GAMES_MAX);
        reader = open_bytes(outbox, match, sizeof match, MESSAGE_LISTED_MATCH);
        listing_read(&reader, MESSAGE_LISTED_MATCH, &listing);
        assert_int_equal(outbox->failed, i >= LISTING_MATCHES_MAX);
    }
}

static void member_list_stays_sorted_and_bounded(void **state) {
    (void)state;
    MemberList list = {0};
    for (uint32_t id = ROSTER_MEMBERS_MAX + 1; id > 0; id--) {
        assert_int_equal(company_update(&list, &(Member){.id = id, .role = MEMBER_BOT}), id > 1);
    }
    assert_true(company_update(&list, &(Member){.id = 4, .role = MEMBER_PLAYER}));
    assert_true(company_update(&list, &(Member){.id = 3, .role = MEMBER_GONE}));
    assert_true(company_update(&list, &(Member){.id = 3, .role = MEMBER_GONE}));
    assert_int_equal(list.count, ROSTER_MEMBERS_MAX - 1);
    assert_null(company_find(&list, 3));
    assert_ptr_equal(company_find(&list, 4), &list.members[1]);
    assert_int_equal(list.members[1].role, MEMBER_PLAYER);
}

static void hello_of_another_version_may_hold_anything(void **state) {
    Outbox *outbox = *state;
    Reader reader = open_bytes(outbox, (uint8_t[]){0x93, MESSAGE_HELLO, 9, 0x80}, 4, MESSAGE_HELLO);
    Hello hello;
    message_read_hello(&reader, &hello);
    assert_false(outbox->failed);
    assert_int_equal(hello.version, 9);
}

static void later_reasons_and_extra_values_are_accepted(void **state) {
    Outbox *outbox = *state;
    const uint8_t bytes[] = {0x94, MESSAGE_REFUSAL, 99, 0xA3, 'n', 0x1B, 'o', 0xC3};
    Reader reader = open_bytes(outbox, bytes, sizeof bytes, MESSAGE_REFUSAL);
    Refusal refusal;
    message_read_refusal(&reader, &refusal);
    assert_false(outbox->failed);
    assert_int_equal(refusal.reason, REFUSAL_OTHER);
    assert_string_equal(refusal.text, "no");
}

static void redirect_carries_address_key_and_the_largest_ticket(void **state) {
    Outbox *outbox = *state;
    Redirect sent = {.address = {0x7F000002, 7461}, .has_key = true};
    sent.ticket.size = MESSAGE_TICKET_BYTES;
    memset(sent.key, 0xAB, sizeof sent.key);
    memset(sent.ticket.bytes, 0xCD, sizeof sent.ticket.bytes);
    message_send_redirect(&outbox->transport, 1, &sent);

    Reader reader = open_sent(outbox, 0, MESSAGE_REDIRECT);
    Redirect read;
    message_read_redirect(&reader, &read);
    assert_false(outbox->failed);
    assert_true(address_equal(read.address, sent.address) && read.has_key);
    assert_memory_equal(read.key, sent.key, sizeof sent.key);
    assert_memory_equal(&read.ticket, &sent.ticket, sizeof sent.ticket);
}

typedef struct {
    char names[300][128];
} Names;

static const char *name_of(const void *context, uint32_t texture) {
    return ((const Names *)context)->names[texture - 1];
}

static Welcome largest_welcome(Names *names) {
    Welcome welcome = {.match_id = UINT32_MAX, .texture_count = COUNT_OF(names->names)};
    GameInfo *game = &welcome.game;
    *game = (GameInfo){.width = 1600,
                       .height = 900,
                       .max_players = GAME_PLAYERS_MAX,
                       .tick_rate = 240,
                       .ticks_per_snapshot = 8,
                       .uses_pointer = true,
                       .scale_mode = SCALE_RESIZE,
                       .stick_count = INPUT_STICKS_MAX,
                       .button_count = INPUT_BUTTONS_MAX};
    memset(game->name, 'n', sizeof game->name - 1);
    memset(game->title, 't', sizeof game->title - 1);
    for (int i = 0; i < INPUT_STICKS_MAX; i++) {
        snprintf(game->sticks[i].name, INPUT_NAME_BYTES, "%031d", i);
        game->sticks[i].source = i % 2 ? STICK_RIGHT : STICK_LEFT;
    }
    for (int i = 0; i < INPUT_BUTTONS_MAX; i++) {
        ButtonInfo *button = &game->buttons[i];
        snprintf(button->name, INPUT_NAME_BYTES, "%031d", i);
        for (; button->binding_count < INPUT_BINDINGS_MAX; button->binding_count++) {
            button->bindings[button->binding_count] = 60000 + i + button->binding_count;
        }
    }
    for (int i = 0; i < (int)COUNT_OF(names->names); i++) {
        snprintf(names->names[i], sizeof names->names[i], "%0*d", 1 + i % 127, i);
    }
    return welcome;
}

static void largest_game_is_split_over_messages_and_arrives_whole(void **state) {
    Outbox *outbox = *state;
    Names names;
    const Welcome sent = largest_welcome(&names);
    message_send_welcome(&outbox->transport, 1, &sent, name_of, &names);

    Welcome read;
    Reader reader = open_sent(outbox, 0, MESSAGE_WELCOME);
    message_read_welcome(&reader, &read);
    assert_false(outbox->failed);
    uint32_t next = 1, buttons = 0, textures = 0;
    while (buttons < read.game.button_count) {
        reader = open_sent(outbox, next++, MESSAGE_BUTTONS);
        message_read_buttons(&reader, &read.game, &buttons);
        assert_false(outbox->failed);
    }
    while (next < outbox->count) {
        reader = open_sent(outbox, next++, MESSAGE_TEXTURES);
        for (Reader list = message_read_textures(&reader, textures, read.texture_count);
             list.left > 0;) {
            char name[MESSAGE_TEXTURE_NAME_BYTES];
            reader_string(&list, name, sizeof name);
            assert_string_equal(name, names.names[textures++]);
        }
        assert_false(outbox->failed);
    }
    assert_int_equal(textures, sent.texture_count);
    assert_int_equal(read.match_id, sent.match_id);
    assert_string_equal(read.game.name, sent.game.name);
    assert_string_equal(read.game.title, sent.game.title);
    assert_true(read.game.width == 1600 && read.game.height == 900 && read.game.uses_pointer);
    assert_int_equal(read.game.scale_mode, SCALE_RESIZE);
    assert_true(read.game.tick_rate == 240 && read.game.ticks_per_snapshot == 8);
    assert_memory_equal(read.game.sticks, sent.game.sticks, sizeof sent.game.sticks);
    assert_memory_equal(read.game.buttons, sent.game.buttons, sizeof sent.game.buttons);
}

static void game_name_cannot_be_a_path(void **state) {
    Outbox *outbox = *state;
    const char *paths[] = {"..", "../secrets", "/etc", "a\\b", ""};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Names names;
        Welcome welcome = largest_welcome(&names);
        snprintf(welcome.game.name, sizeof welcome.game.name, "%s", paths[i]);
        outbox->count = 0;
        message_send_welcome(&outbox->transport, 1, &welcome, name_of, &names);
        Reader reader = open_sent(outbox, 0, MESSAGE_WELCOME);
        message_read_welcome(&reader, &welcome);
        assert_true(outbox->failed);
    }
}

static void damaged_welcomes_fail_or_stay_within_limits(void **state) {
    Outbox *outbox = *state;
    Names names;
    const Welcome sent = largest_welcome(&names);
    message_send_welcome(&outbox->transport, 1, &sent, name_of, &names);
    Random random = {7};
    uint32_t accepted = 0;
    for (int round = 0; round < 5000; round++) {
        uint8_t bytes[MESSAGE_BYTES_MAX];
        const size_t size = outbox->sizes[0];
        memcpy(bytes, outbox->messages[0], size);
        bytes[random_below(&random, size)] = (uint8_t)random_next(&random);
        bool failed = false;
        uint32_t kind;
        const size_t cut = round % 10 == 0 ? 1 + random_below(&random, size - 1) : size;
        Reader reader = message_open(&outbox->unpacker, bytes, cut, &kind, &failed);
        Welcome read;
        message_read_welcome(&reader, &read);
        accepted += !failed;
        assert_in_range(read.game.tick_rate, 1, GAME_TICK_RATE_MAX);
        assert_in_range(read.game.stick_count, 0, INPUT_STICKS_MAX);
        assert_in_range(read.game.button_count, 0, INPUT_BUTTONS_MAX);
    }
    assert_in_range(accepted, 500, 4000);
}

static void text_is_cleaned_and_cut_between_characters(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"Zo\xC3\xAB", "Zo\xC3\xAB"},
        {"\xEF\xBB\xBF  Ann\r\n", "Ann"},
        {"a\tb\x1B[2J\x7F\xC2\x9B", "a b[2J"},
        {"Zo\xEB\xFF!", "Zo!"},
        {"\xE2\x80\xAE"
         "abc\xE2\x80\xAC",
         "abc"},
        {"abcdef\xC3\xAB", "abcdef"},
        {"abcdef gh", "abcdef"},
        {" \n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char out[8];
        clean_text(out, sizeof out, cases[i][0], strlen(cases[i][0]));
        assert_string_equal(out, cases[i][1]);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(hello_has_the_documented_bytes),
        TEST(hello_of_another_version_may_hold_anything),
        TEST(later_reasons_and_extra_values_are_accepted),
        TEST(redirect_carries_address_key_and_the_largest_ticket),
        TEST(largest_game_is_split_over_messages_and_arrives_whole),
        TEST(game_name_cannot_be_a_path),
        TEST(largest_hello_fits_and_its_secrets_are_untouched),
        TEST(listing_stays_within_its_limits),
        TEST(member_list_stays_sorted_and_bounded),
        TEST(damaged_welcomes_fail_or_stay_within_limits),
        TEST(text_is_cleaned_and_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
